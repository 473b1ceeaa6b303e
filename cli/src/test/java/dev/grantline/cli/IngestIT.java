package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.internal.DataDir;
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.SnapshotBegan;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@EndToEnd
class IngestIT {
  private static final String SITE = "site";
  private static final String MONDAY = "2024-03-04T08:00:00Z";
  private static final String TUESDAY = "2024-03-05T08:00:00Z";
  private static final ObjectDraft VERSION = componentVersion("catalog", "v1");
  private static final ObjectDraft RELEASE = release("provider", "app", VERSION.id());
  private static final ObjectDraft GRANT =
      grant("catalog", "versions", Kind.COMPONENT_VERSION, "provider", Kind.RELEASE);

  private Installation grantline;

  @BeforeEach
  void install(Installation installation) {
    grantline = installation;
  }

  @Test
  void aLaterDumpIsLoggedAsADiffAndAnOlderOneIsRefused() {
    ObjectDraft added = componentVersion("catalog", "v2");
    ingest(SITE, MONDAY, dump(VERSION, RELEASE, GRANT)).succeeded();

    assertThat(ingest(SITE, TUESDAY, dump(added, RELEASE, GRANT)).succeeded())
        .contains("site as of " + TUESDAY + ": 3 objects, 2 logged");
    assertThat(ingest(SITE, MONDAY, dump(VERSION, RELEASE, GRANT)).error())
        .contains("already reaches " + TUESDAY, "oldest first");

    TopicContents records = grantline.records();
    assertThat(records.loggedObjects(SITE)).hasSize(5).endsWith(VERSION.id(), added.id());
    assertThat(records.log(SITE))
        .extracting(event -> event.getTime().toString())
        .containsOnly(MONDAY, TUESDAY);
    assertThat(records.log(SITE, SnapshotBegan.class))
        .extracting(SnapshotBegan::getGapSince)
        .containsExactly(null, Instant.parse(MONDAY));
  }

  @Test
  void aDumpThatLacksAKindIsRefusedUntilConfirmed() {
    ingest(SITE, MONDAY, dump(VERSION, RELEASE, GRANT)).succeeded();
    Path lacking = dump(VERSION, RELEASE);

    assertThat(ingest(SITE, TUESDAY, lacking).error()).contains("--allow-missing ReferenceGrant");
    assertThat(grantline.records().log(SITE, SnapshotBegan.class)).hasSize(1);

    grantline
        .command("ingest", "--cluster", SITE, "--allow-missing", "ReferenceGrant", lacking)
        .succeeded();
    assertThat(grantline.records().log(SITE, ObjectGone.class))
        .containsExactly(new ObjectGone(GRANT.id()));
  }

  @Test
  @NeedsKubernetes
  @Tag("slow")
  void aNameBelongsToFilesOrToALiveClusterButNeverToBoth(TestCluster hub) {
    grantline.set("KUBECONFIG", hub.kubeconfig().toString());
    GrantlineProcess bridge = grantline.start("bridge");
    ingest(SITE, MONDAY, dump(VERSION)).succeeded();
    bridge.awaitReady();

    GrantlineProcess usurper =
        grantline.start("bridge", "--cluster", SITE + "=" + TestCluster.NAME);
    assertThat(ingest(TestCluster.NAME, "now", dump(VERSION)).error())
        .contains("bound to the cluster whose kube-system has uid");
    assertThat(usurper.awaitExit().error()).contains("bound to a cluster fed from files");

    assertThat(bridge.log()).as("the rightful bridge was not fenced").doesNotContain("WARN");
    assertThat(grantline.records().log(SITE, SnapshotBegan.class)).hasSize(1);
  }

  @Test
  void withoutKafkaTheDumpIsEvaluatedInTheEmbeddedBroker(@TempDir Path dataDir) {
    grantline.embeddedIn(dataDir);

    ingest(SITE, MONDAY, dump(VERSION, RELEASE, GRANT)).succeeded();

    try (EmbeddedBroker broker = EmbeddedBroker.start(new DataDir(dataDir).broker(), 0)) {
      assertThat(grantline.recordsAt(broker.address()).trail(SITE, AccessChange.class))
          .singleElement()
          .returns(RELEASE.id(), AccessChange::getFrom)
          .returns(Change.GRANTED, AccessChange::getChange);
    }
  }

  @Test
  void aDataDirectoryInUseIsRefusedBeforeAnythingIsWritten(@TempDir Path dataDir) {
    try (ResourceScope other = new ResourceScope()) {
      new DataDir(dataDir).claim(other);
      grantline.embeddedIn(dataDir);

      assertThat(ingest(SITE, MONDAY, dump(VERSION)).error())
          .contains("Another Grantline process uses");
    }
    assertThat(new DataDir(dataDir).broker()).doesNotExist();
  }

  private CommandResult ingest(String cluster, String asOf, Path dump) {
    return grantline.command("ingest", "--cluster", cluster, "--as-of", asOf, dump);
  }

  private Path dump(ObjectDraft... objects) {
    return grantline.file(
        "dump.json", Stream.of(objects).map(ObjectDraft::json).toList().toString());
  }

  @Test
  void templatesAndTheirNamespacesAreLoggedAndMayNotGoMissing() {
    ObjectDraft namespace = new ObjectDraft(Kind.NAMESPACE, "", "provider");
    ObjectDraft template =
        new ObjectDraft(Kind.GRANT_TEMPLATE, "", "teams")
            .with("/spec", "{tenants: {names: ['provider']}}");
    ingest(SITE, MONDAY, dump(VERSION, namespace)).succeeded();
    assertThat(grantline.records().loggedObjects(SITE)).containsExactly(VERSION.id());

    ingest(SITE, TUESDAY, dump(VERSION, namespace, template)).succeeded();

    assertThat(grantline.records().loggedObjects(SITE)).contains(namespace.id(), template.id());
    assertThat(ingest(SITE, "now", dump(VERSION, namespace)).error())
        .contains("--allow-missing GrantTemplate");
    grantline
        .command(
            "ingest",
            "--cluster",
            SITE,
            "--allow-missing",
            "GrantTemplate",
            dump(VERSION, namespace))
        .succeeded();
    assertThat(grantline.records().log(SITE, ObjectGone.class))
        .containsExactly(new ObjectGone(template.id()));
  }
}
