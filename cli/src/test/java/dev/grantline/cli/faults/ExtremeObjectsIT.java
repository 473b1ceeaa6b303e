package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * One tenant stores the most extreme objects that it can, and after each of them a neighbour
 * revokes and grants again. Set {@code -Dseed} for another order and other contents.
 */
@EndToEnd
@NeedsKubernetes
class ExtremeObjectsIT {
  private static final long SEED = Long.getLong("seed", 1);
  private static final String[] FLAGS = {"--write=all", "--bind-role=view"};

  @Test
  void noExtremeKeepsARevocationFromBeingEnforced(Installation grantline) throws IOException {
    throwExtremesAt(grantline, false);
  }

  @Test
  @Tag("slow")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void norDoesAnyOnEveryKindNorAfterARestart(Installation grantline) throws IOException {
    throwExtremesAt(grantline, true);
  }

  private static void throwExtremesAt(Installation grantline, boolean thorough) throws IOException {
    try (DisposableCluster cluster = new DisposableCluster();
        RawApiClient raw = new RawApiClient(cluster.hub())) {
      TestCluster hub = cluster.hub();
      installTemplates(hub);
      ExpectedOutcome aftermath =
          new ExpectedOutcome(grantline, hub).withBindings().listingWith(raw::list);
      ReleasesBehindGrant neighbour = new ReleasesBehindGrant(hub, aftermath, 2);
      ExtremeObjects extremes = new ExtremeObjects(hub, raw, aftermath, SEED, thorough);
      GrantlineProcess run = grantline.run(hub, FLAGS);
      try {
        for (ExtremeObjects.Attempt attempt : extremes.attempts()) {
          System.out.printf("Seed %d: %s%n", SEED, attempt.name());
          attempt.action().run();
          revokeAndRegrant(neighbour);
          assertUnharmed(run);
        }
        if (thorough) {
          aftermath.settles();
          restartLogsNothing(run, grantline);
          revokeAndRegrant(neighbour);
        }
        System.out.printf("Seed %d: revoking the grant of the extreme objects%n", SEED);
        extremes.tenant().revoke();
        aftermath.holds();
        assertThat(grantline.records().reasonsForParking()).isEmpty();
        assertNamed(extremes.overLong(), run, grantline);
        assertUnharmed(run);
      } catch (RuntimeException | AssertionError e) {
        throw new AssertionError(
            "Seed %d failed. The log of run:%n%s".formatted(SEED, run.log()), e);
      }
    }
  }

  private static void installTemplates(TestCluster hub) throws IOException {
    hub.cluster()
        .apply(Files.newInputStream(Installation.ROOT.resolve("deploy/crds/granttemplates.yaml")));
    eventually(
        () ->
            assertThat(hub.cluster().client().raw("/apis/" + Kind.GRANT_TEMPLATE.apiVersion()))
                .contains(Kind.GRANT_TEMPLATE.plural()));
  }

  private static void revokeAndRegrant(ReleasesBehindGrant neighbour) {
    neighbour.revoke();
    neighbour.awaitSettled();
    neighbour.regrant();
    neighbour.awaitSettled();
  }

  /** So far the objects have come by watches. Now they come by lists. */
  private static void restartLogsNothing(GrantlineProcess run, Installation grantline) {
    List<ObjectId> logged = grantline.records().loggedObjects(TestCluster.NAME);
    run.stop();
    run.restart().awaitReady();
    assertThat(grantline.records().loggedObjects(TestCluster.NAME)).isEqualTo(logged);
  }

  private static void assertNamed(
      List<ObjectId> unreadable, GrantlineProcess run, Installation grantline) {
    String[] names = unreadable.stream().map(Names::describe).toArray(String[]::new);
    assertThat(grantline.command("status", "-o", "json").out()).contains(names);
    assertThat(run.log()).contains(names);
  }

  /** A role that meets a fault starts over within its process, and says so in the log. */
  private static void assertUnharmed(GrantlineProcess run) {
    assertThat(run.handle().isAlive()).as("run is alive").isTrue();
    assertThat(run.log().lines()).noneMatch(line -> line.contains(" ERROR "));
  }
}
