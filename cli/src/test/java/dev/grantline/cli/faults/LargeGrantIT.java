package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.Revocation;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
@NeedsKubernetes
@Tag("slow")
class LargeGrantIT {
  @Test
  void aGrantToTenThousandNamespacesIsNarrowedWidenedAndDeleted(
      TestCluster hub, Installation grantline) {
    ThreeTenants rollout = ThreeTenants.in(hub);
    hub.patch(rollout.versionGrant(), toTenThousand(rollout.provider()));
    grantline.run(hub, "--write=all");
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub).withBindings();
    aftermath.settles();

    hub.patch(rollout.versionGrant(), toTenThousand("another"));
    aftermath.revoked(rollout.versionGrant(), rollout.release()).settles();

    hub.patch(rollout.versionGrant(), toTenThousand(rollout.provider()));
    aftermath
        .revoked(rollout.versionGrant())
        .then(List.of(rollout.release()), Change.GRANTED)
        .settles();

    hub.delete(rollout.versionGrant());
    aftermath.revoked(rollout.versionGrant(), rollout.release()).holds();
    assertThat(grantline.records().trail(TestCluster.NAME, Revocation.class))
        .extracting(Revocation::getPermissionsLost)
        .containsExactly(1, 1, 10_000);
    eventually(() -> assertThat(hub.events(rollout.catalog())).hasSize(3));
  }

  private static String toTenThousand(String last) {
    List<String> from =
        Stream.concat(IntStream.range(1, 10_000).mapToObj(n -> "tenant-" + n), Stream.of(last))
            .map(
                name ->
                    "{group: '%s', kind: 'Release', namespace: '%s'}".formatted(Kind.GROUP, name))
            .toList();
    return "{spec: {from: %s}}".formatted(from);
  }
}
