package dev.grantline.cli.local;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;

/** Kafka's settings for one small node that is both broker and controller. */
final class BrokerSettings {
  private static final int MIB = 1 << 20;

  private final Properties properties = new Properties();

  private BrokerSettings() {}

  static Properties of(Path logs, String address) {
    BrokerSettings settings = new BrokerSettings();
    settings.set("log.dirs", logs);
    settings.singleNode(address);
    settings.smallFootprint();
    settings.shortWaits();
    settings.longLife();
    return settings.properties;
  }

  private void singleNode(String address) {
    String controller = Loopback.address(Loopback.freePort());
    set("process.roles", "broker,controller");
    set("node.id", 1);
    set("controller.quorum.voters", "1@" + controller);
    set("listeners", "CLIENT://" + address + ",CONTROLLER://" + controller);
    set("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
    set("inter.broker.listener.name", "CLIENT");
    set("controller.listener.names", "CONTROLLER");
    set("auto.create.topics.enable", false);
    set("offsets.topic.replication.factor", 1);
    set("transaction.state.log.replication.factor", 1);
    set("transaction.state.log.min.isr", 1);
  }

  private void smallFootprint() {
    set("offsets.topic.num.partitions", 1);
    set("transaction.state.log.num.partitions", 1);
    set("num.network.threads", 2);
    set("num.io.threads", 4);
    set("background.threads", 2);
    set("group.coordinator.threads", 1);
    set("log.cleaner.dedupe.buffer.size", 8 * MIB);
    set("log.index.size.max.bytes", MIB);
  }

  private void shortWaits() {
    set("group.initial.rebalance.delay.ms", 0);
    set("group.coordinator.append.linger.ms", 0);
    set("transaction.abort.timed.out.transaction.cleanup.interval.ms", 1000);
    // After a kill, the node waits out its former session and re-reads its open segments.
    set("broker.session.timeout.ms", 2000);
    set("broker.heartbeat.interval.ms", 250);
    set("log.segment.bytes", 64 * MIB);
    set("offsets.topic.segment.bytes", 8 * MIB);
    set("transaction.state.log.segment.bytes", 8 * MIB);
  }

  private void longLife() {
    // An open segment is never compacted; this closes those of compacted topics in time.
    set("log.cleaner.max.compaction.lag.ms", Duration.ofHours(1).toMillis());
    // There is no replica to recover from, so bound what a power cut can take.
    set("log.flush.interval.ms", 1000);
    set("log.flush.scheduler.interval.ms", 1000);
    // By default a week's pause would forget how far the topology had read.
    set("offsets.retention.minutes", Duration.ofDays(3650).toMinutes());
  }

  private void set(String name, Object value) {
    properties.setProperty(name, value.toString());
  }
}
