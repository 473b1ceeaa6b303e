package dev.grantline.topology;

import dev.grantline.rules.fixtures.ChainedLog;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new cluster. A class shares one topology, since RocksDB is slow to open. */
abstract class TopologyTestBase {
  static TopologyDriver driver;
  private static int clusters;

  SimulatedCluster cluster;
  ChainedLog log;

  @BeforeAll
  static void startTopology(@TempDir Path directory) {
    driver = new TopologyDriver(directory);
  }

  @AfterAll
  static void stopTopology() {
    driver.close();
  }

  @BeforeEach
  void addCluster() {
    cluster = new SimulatedCluster(driver, nextName());
    log = cluster.log;
  }

  private static String nextName() {
    return "hub-" + clusters++;
  }
}
