package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** Two of each role. The second of each pair starts later, and so stands by. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReplicasIT {
  private static final String STANDING_BY = "standing by, as another replica holds the Lease";

  private Installation grantline;
  private ExpectedOutcome aftermath;
  private ReleasesBehindGrant crowd;
  private RoleProcesses first;
  private RoleProcesses second;

  @BeforeAll
  void start(Installation installation, TestCluster hub) {
    grantline = installation.set("GRANTLINE_PARTITIONS", "2");
    aftermath = new ExpectedOutcome(grantline, hub);
    crowd = new ReleasesBehindGrant(hub, aftermath, 20);
    first = RoleProcesses.start(grantline, hub).awaitReady();
    second = RoleProcesses.start(grantline, hub).awaitReady();
    aftermath.settles();
  }

  @Test
  @Order(1)
  void onlyOneBridgeAndOneSinkWork() {
    crowd.toggle();
    aftermath.settles();

    assertThat(second.bridge().log()).contains(STANDING_BY).doesNotContain("in sync");
    assertThat(second.sink().log()).contains(STANDING_BY).doesNotContain("enforcing");
    assertThat(second.bridge().metric("grantline_bridge_snapshots_total")).isZero();
    assertThat(first.bridge().metric("grantline_bridge_snapshots_total")).isOne();
  }

  @Test
  @Order(2)
  void topologiesShareThePartitionsAndEachKeepsTheOthersState() throws Exception {
    try (Admin admin = grantline.kafka().admin()) {
      String group = grantline.kafka().applicationId();
      eventually(
          () ->
              assertThat(
                      admin.describeConsumerGroups(List.of(group)).all().get().get(group).members())
                  .extracting(member -> member.assignment().topicPartitions().size())
                  .containsExactly(1, 1));
    }
    for (RoleProcesses replica : List.of(first, second)) {
      eventually(() -> assertThat(tasksOnDisk(replica.topology())).containsOnly("0_0", "0_1"));
    }
  }

  @Test
  @Order(3)
  void frozenBridgeWakesAsTheStandby() {
    first.bridge().freeze();
    crowd.toggle();
    aftermath.settles();
    crowd.toggle();
    aftermath.settles();
    first.bridge().thaw();

    first.bridge().awaitLog(STANDING_BY);
    crowd.toggle();
    aftermath.settles();
    assertThat(second.bridge().metric("grantline_bridge_snapshots_total")).isOne();
    assertThat(grantline.records().reasonsForParking()).isEmpty();
  }

  @Test
  @Order(4)
  void frozenTopologiesGiveUpTheirPartitionsAndRejoin() {
    for (RoleProcesses replica : List.of(first, second)) {
      replica.topology().freeze();
      crowd.toggle();
      aftermath.settles();
      replica.topology().thaw();
      replica.topology().awaitReady();
    }
  }

  @Test
  @Order(5)
  void standbysTakeOverFromKilledRoles() {
    second.bridge().kill();
    first.topology().kill();
    first.sink().kill();
    crowd.toggle();

    aftermath.settles();
  }

  @Test
  @Order(6)
  void rolesThatLostTheirDirectoriesCarryOn() throws IOException {
    List<GrantlineProcess> survivors = List.of(first.bridge(), second.topology(), second.sink());
    for (GrantlineProcess role : survivors) {
      role.kill();
      MoreFiles.deleteRecursively(role.dataDir(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
    crowd.toggle();
    survivors.forEach(GrantlineProcess::restart);

    aftermath.holds();
    assertThat(grantline.records().reasonsForParking()).isEmpty();
  }

  @Test
  @Order(7)
  void everyServerCountsEachRevocation() {
    List<GrantlineProcess> servers = List.of(grantline.start("serve"), grantline.start("serve"));
    servers.forEach(GrantlineProcess::awaitReady);
    crowd.toggle();
    crowd.awaitSettled();
    crowd.toggle();
    aftermath.holds();

    for (GrantlineProcess server : servers) {
      eventually(() -> assertThat(server.metric("grantline_revocations_total")).isOne());
    }
  }

  private static List<String> tasksOnDisk(GrantlineProcess topology) throws IOException {
    try (Stream<Path> stores =
        Files.find(topology.dataDir(), 5, (path, attributes) -> path.endsWith("rocksdb"))) {
      return stores.map(path -> path.getParent().getFileName().toString()).toList();
    }
  }
}
