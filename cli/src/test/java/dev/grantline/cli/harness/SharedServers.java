package dev.grantline.cli.harness;

import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.KubernetesBinaries;
import dev.grantline.cli.local.LocalCluster;

/** The broker and the API server of a test run. Each starts when it is first asked for. */
final class SharedServers implements AutoCloseable {
  private final TempDirectory scratch = new TempDirectory();
  private AutoCloseable broker;
  private String brokerAddress;
  private LocalCluster cluster;

  synchronized String kafka() {
    if (broker == null) {
      startBroker(System.getProperty("kafka.image", ""));
    }
    return brokerAddress;
  }

  private void startBroker(String image) {
    if (image.isEmpty()) {
      EmbeddedBroker embedded = EmbeddedBroker.start(scratch.fresh("broker"), 0);
      broker = embedded;
      brokerAddress = embedded.address();
    } else {
      ContainerBroker container = new ContainerBroker(image);
      broker = container;
      brokerAddress = container.address();
    }
  }

  synchronized LocalCluster cluster() {
    if (cluster == null) {
      cluster =
          LocalCluster.start(
              KubernetesBinaries.find().orElseThrow(), scratch.fresh("cluster"), TestCluster.NAME);
      cluster.installTrialCrds();
    }
    return cluster;
  }

  @Override
  public synchronized void close() throws Exception {
    try (scratch) {
      if (cluster != null) {
        cluster.close();
      }
      if (broker != null) {
        broker.close();
      }
    }
  }
}
