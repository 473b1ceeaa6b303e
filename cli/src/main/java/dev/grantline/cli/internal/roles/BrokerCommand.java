package dev.grantline.cli.internal.roles;

import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.DataDirOption;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.schemas.Problem;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "broker",
    footer = "  grantline broker --port 9092",
    description = "Runs the embedded Kafka broker alone, on loopback.")
public final class BrokerCommand implements Runnable {
  private static final Logger logger = LoggerFactory.getLogger(BrokerCommand.class);

  @Option(names = "--port", paramLabel = "N", description = "Default: 9092.")
  private int port = 9092;

  @Mixin private DataDirOption dataDir;

  @Override
  public void run() {
    if (port < 0 || port > 65535) {
      throw new Problem("--port takes a number from 1 to 65535, or 0 for any free port.");
    }
    try (ResourceScope resources = new ResourceScope()) {
      EmbeddedBroker broker = resources.own(EmbeddedBroker.start(dataDir.get().broker(), port));
      logger.info(
          "Kafka is serving on {}, with its data in {}", broker.address(), dataDir.get().broker());
      resources.runUntilFailure();
    }
  }
}
