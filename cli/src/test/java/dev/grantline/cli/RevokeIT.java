package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Cutting a namespace off, and undoing that, with no Kafka. */
@EndToEnd
@NeedsKubernetes
class RevokeIT {
  private TestCluster hub;
  private Installation grantline;
  private ThreeTenants tenants;
  private ObjectId shared;

  @BeforeEach
  void share(TestCluster cluster, Installation installation) {
    hub = cluster;
    grantline =
        installation.set("KUBECONFIG", hub.kubeconfig().toString()).set("GRANTLINE_KAFKA", "");
    tenants = ThreeTenants.in(hub);
    shared =
        hub.create(
            SolarObjects.grant(
                    tenants.catalog(), "shared", Kind.COMPONENT_VERSION, "", Kind.RELEASE)
                .with("/spec/from", from("friend", tenants.provider()))
                .with(
                    "/metadata/annotations",
                    "{'argocd.argoproj.io/tracking-id': 'platform:solar.opendefense.cloud/ReferenceGrant:%s/shared'}"
                        .formatted(tenants.catalog()))
                .label("team", "catalog"));
  }

  @Test
  void aDryRunShowsWhatWouldBeLostAndWhatWouldComeBack() {
    JsonNode steps = revoke("--dry-run", "-o", "json").json().path("items");

    assertThat(
            steps
                .valueStream()
                .map(
                    step ->
                        step.path("action").asString() + " " + step.at("/object/name").asString()))
        .contains(
            "edit shared",
            "reverts shared",
            "delete versions",
            "delete targets",
            "revoke app",
            "revoke by-hand",
            "workload east");
    assertThat(steps.toString()).contains("Argo CD", "platform");
    assertThat(admitted()).containsExactly("friend", tenants.provider());
  }

  @Test
  void withoutAnAnswerNothingChanges() {
    CommandResult result = revoke();

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("Nothing was changed");
    assertThat(admitted()).containsExactly("friend", tenants.provider());
  }

  @Test
  void itRemovesOnlyThatNamespaceAndTheUndoKeepsLaterEdits() {
    Path undo = grantline.path("undo.json");
    JsonNode deleted = hub.get(tenants.versionGrant()).json().path("spec");

    revoke("--yes", "--undo-file", undo).succeeded();
    revoke("--yes", "--undo-file", undo).succeeded();

    assertThat(admitted()).containsExactly("friend");
    assertThat(hub.get(shared).at("/metadata/labels/team")).isEqualTo("catalog");
    assertThat(hub.list(Kind.REFERENCE_GRANT, tenants.catalog())).hasSize(1);
    assertThat(hub.list(Kind.REFERENCE_GRANT, tenants.provider())).hasSize(1);

    hub.patch(shared, "{spec: {from: %s}}".formatted(from("newcomer")));
    grantline.command("revoke", "--undo", undo, "--yes").succeeded();
    grantline.command("revoke", "--undo", undo, "--yes").succeeded();

    assertThat(admitted()).containsExactly("newcomer", tenants.provider());
    assertThat(hub.get(tenants.versionGrant()).json().path("spec")).isEqualTo(deleted);
  }

  @Test
  void aGrantThatWasCutTwiceComesBackAsItWasLastAndOnlyInTheNamedClusters() {
    Path undo = grantline.path("undo.json");
    revoke("--yes", "--undo-file", undo).succeeded();
    grantline.command("revoke", "--undo", undo, "--yes").succeeded();
    hub.patch(
        tenants.versionGrant(),
        "{spec: {to: [{group: '%s', kind: 'Registry'}]}}".formatted(Kind.GROUP));
    revoke("--yes", "--undo-file", undo).succeeded();

    assertThat(grantline.command("revoke", "--undo", undo, "--cluster", "lab", "--yes").error())
        .contains("lab");
    assertThat(admitted()).containsExactly("friend");
    grantline.command("revoke", "--undo", undo, "--cluster", TestCluster.NAME, "--yes").succeeded();

    assertThat(hub.get(tenants.versionGrant()).at("/spec/to/0/kind")).isEqualTo("Registry");
  }

  @Test
  void theUndoFileOfAnotherClusterOfTheSameNameIsNotAddedTo() {
    Path undo =
        grantline.file(
            "undo.json",
            """
        {"format": 1, "namespace": "%s", "clusters": [{"name": "hub", "context": "hub", "uid": "other", "grants": []}]}"""
                .formatted(tenants.provider()));

    assertThat(revoke("--yes", "--undo-file", undo).err())
        .contains("another cluster that is also called hub");
    assertThat(admitted()).containsExactly("friend", tenants.provider());
  }

  @Test
  void aGrantThatAFinalizerWouldKeepIsEmptied() {
    hub.patch(tenants.versionGrant(), "{metadata: {finalizers: ['example.com/hold']}}");

    revoke("--yes").succeeded();

    assertThat(hub.get(tenants.versionGrant()).json().at("/spec/from")).isEmpty();
    hub.patch(tenants.versionGrant(), "{metadata: {finalizers: null}}");
  }

  @Test
  void aCallerWhoMayNotWriteIsToldWhatIsStillPermitted() {
    grantline.set("KUBECONFIG", hub.kubeconfigWith("grantline-read").toString());

    CommandResult result = revoke("--yes");

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains(tenants.catalog() + "/shared in", "still admits " + tenants.provider());
  }

  @Test
  void anUndoFileThatCannotBeWrittenStopsEveryChange() {
    CommandResult result =
        revoke("--yes", "--undo-file", grantline.path("missing").resolve("undo.json"));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("Check --undo-file");
    assertThat(admitted()).containsExactly("friend", tenants.provider());
    assertThat(grantline.command("revoke", "--undo", grantline.file("other.json", "{}")).error())
        .contains("Check --undo");
  }

  private CommandResult revoke(Object... flags) {
    return grantline.command(
        Stream.concat(Stream.of("revoke", "--from-namespace", tenants.provider()), Stream.of(flags))
            .toArray());
  }

  private List<String> admitted() {
    return hub.get(shared).json().at("/spec/from").findValuesAsString("namespace");
  }

  private static String from(String... namespaces) {
    return Stream.of(namespaces)
        .map(name -> "{group: '%s', kind: 'Release', namespace: '%s'}".formatted(Kind.GROUP, name))
        .toList()
        .toString();
  }
}
