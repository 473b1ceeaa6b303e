package dev.grantline.cli.faults;

import com.google.common.base.Stopwatch;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Prints how long enforcement takes to resume on a cluster of 2,000 objects. It asserts only that
 * it does: the times depend on the machine.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class ResumptionIT {
  private static final int OBJECTS = 2000;
  private static final int PROBES = 5;

  /** Each of the two crowds has a grant and a ComponentVersion too. */
  private static final int BYSTANDERS = OBJECTS - PROBES - 4;

  @Test
  @Timeout(900)
  void enforcementResumesAfterEachRoleIsKilled(Installation grantline, TestCluster hub) {
    ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub);
    ReleasesBehindGrant bystanders = new ReleasesBehindGrant(hub, aftermath, BYSTANDERS);
    ReleasesBehindGrant probes = new ReleasesBehindGrant(hub, aftermath, PROBES);
    RoleProcesses roles = RoleProcesses.start(grantline, hub).awaitReady();
    bystanders.awaitSettled();
    probes.awaitSettled();
    List<String> names = List.of("bridge", "topology", "sink");

    for (int role = 0; role < names.size(); role++) {
      GrantlineProcess victim = roles.all().get(role);
      victim.kill();
      probes.toggle();
      time(names.get(role) + ", from its restart", victim::restart, probes);
      roles.awaitReady();
    }

    for (int role = 0; role < names.size(); role++) {
      GrantlineProcess victim = roles.all().get(role);
      grantline.start(names.get(role)).awaitReady();
      victim.awaitReady();
      Runnable fault =
          () -> {
            victim.kill();
            probes.toggle();
          };
      time(names.get(role) + ", from the kill, on a standby", fault, probes);
    }

    aftermath.holds();
  }

  private static void time(String what, Runnable start, ReleasesBehindGrant probes) {
    Stopwatch watch = Stopwatch.createStarted();
    start.run();
    probes.awaitSettled();
    System.out.printf(
        Locale.ROOT, "Resumed in %4.1f s: %s%n", watch.elapsed().toMillis() / 1e3, what);
  }
}
