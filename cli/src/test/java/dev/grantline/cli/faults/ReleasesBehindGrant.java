package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Releases that all depend on one grant. Each change is told to the aftermath as it is made. */
final class ReleasesBehindGrant {
  private final TestCluster hub;
  private final ExpectedOutcome aftermath;
  private final String namespace;
  private final ObjectDraft grant;
  private final ObjectId version;
  private final List<ObjectId> releases = new ArrayList<>();
  private boolean granted = true;
  private int named;

  ReleasesBehindGrant(TestCluster hub, ExpectedOutcome aftermath, int size) {
    String catalog = hub.namespace("catalog");
    this.hub = hub;
    this.aftermath = aftermath;
    this.namespace = hub.namespace("provider");
    this.grant =
        SolarObjects.grant(catalog, "versions", Kind.COMPONENT_VERSION, namespace, Kind.RELEASE);
    hub.create(grant);
    this.version = hub.create(SolarObjects.componentVersion(catalog, "v1"));
    releases.addAll(IntStream.range(0, size).parallel().mapToObj(this::create).toList());
    named = size;
  }

  /** Deletes the grant, or creates it again. */
  void toggle() {
    if (granted) {
      revoke();
    } else {
      regrant();
    }
  }

  void revoke() {
    hub.delete(grant.id());
    aftermath.revoked(grant.id(), releases);
    granted = false;
  }

  void regrant() {
    hub.create(grant);
    aftermath.then(releases, Change.GRANTED);
    granted = true;
  }

  void grow() {
    ObjectId release = create(named++);
    releases.add(release);
    aftermath.history(release, granted ? Change.GRANTED : Change.DENIED);
  }

  /** Deletes the oldest Release, if there is one. */
  void shrink() {
    if (!releases.isEmpty()) {
      ObjectId release = releases.remove(0);
      hub.delete(release);
      if (granted) {
        aftermath.then(List.of(release), Change.ENDED);
      }
    }
  }

  boolean isGranted() {
    return granted;
  }

  int size() {
    return releases.size();
  }

  /** How many Releases show the reason that they should by now. */
  int settled() {
    String reason = granted ? "Resolved" : "NotGranted";
    return (int)
        hub.list(Kind.RELEASE, namespace).stream()
            .filter(release -> release.reason("ComponentVersionResolved").equals(reason))
            .count();
  }

  void awaitSettled() {
    eventually(() -> assertThat(settled()).isEqualTo(size()));
  }

  private ObjectId create(int number) {
    return hub.create(SolarObjects.release(namespace, "app-" + number, version));
  }
}
