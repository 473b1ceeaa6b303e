package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.Progress;
import dev.grantline.schemas.kafka.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.test.TestRecord;

/** One cluster's log going into the topology, and what comes out, in words. */
final class SimulatedCluster {
  final ChainedLog log;
  final List<ChainedLog.Entry> received = new ArrayList<>();
  final RecordedResults results = new RecordedResults();
  final List<TestRecord<String, byte[]>> alerts = new ArrayList<>();
  final List<TestRecord<String, byte[]>> openings = new ArrayList<>();
  final List<TestRecord<String, byte[]>> deadLetters = new ArrayList<>();

  /** The keys of the desired topic that the last record wrote. */
  final List<String> lastWritten = new ArrayList<>();

  private final TopologyDriver driver;
  private boolean restoring;

  SimulatedCluster(TopologyDriver driver, String name) {
    this.driver = driver;
    this.log = new ChainedLog(name, this::send);
  }

  void send(ChainedLog.Entry entry) {
    RecordHeaders headers = new RecordHeaders();
    if (restoring) {
      headers.add(Events.RESTORED_HEADER, new byte[0]);
    }
    driver.send(entry, headers);
    received.add(entry);
    lastWritten.clear();
    for (var record : driver.read(Topic.DESIRED)) {
      assertThat(record.key()).startsWith(Keys.of(log.cluster()));
      lastWritten.add(record.key());
      results.desired(
          record.key(), record.value() == null ? null : Codec.DESIRED.decode(record.value()));
    }
    driver.read(Topic.ACCESS).forEach(record -> results.trail(Codec.TRAIL.decode(record.value())));
    alerts.addAll(driver.read(Topic.REVOCATIONS));
    openings.addAll(driver.readOpenings());
    deadLetters.addAll(driver.read(Topic.DEAD_LETTERS));
  }

  /** Marks the records that some writes send as restored from a backup. */
  void restore(Runnable writes) {
    restoring = true;
    writes.run();
    restoring = false;
  }

  /** Null if none is asked for. */
  DesiredStatus status(ObjectDraft object) {
    var desired = results.desired().get(Aspect.STATUS.key(log.cluster(), object.id()));
    return desired == null ? null : (DesiredStatus) desired.getBody();
  }

  List<String> conditions(ObjectDraft object) {
    return status(object).getConditions().stream()
        .map(
            c ->
                "%s=%s %s: %s".formatted(c.getType(), c.getStatus(), c.getReason(), c.getMessage()))
        .toList();
  }

  List<String> reasons(ObjectDraft object) {
    return status(object).getConditions().stream().map(c -> c.getReason()).toList();
  }

  List<String> bindingWrites() {
    return Stream.concat(
            results.desired(DesiredBinding.class).stream()
                .map(b -> "bind " + b.getRelease() + " to " + SolarObjects.path(b.getTarget())),
            results.desired(DesiredRemoval.class).stream()
                .map(r -> "delete " + r.getId().getName() + ": " + r.getReason()))
        .toList();
  }

  /** The one binding that is asked for, as a sink would write it. */
  ObjectDraft desiredBinding() {
    List<DesiredBinding> bindings = results.desired(DesiredBinding.class);
    assertThat(bindings).hasSize(1);
    return SolarObjects.releaseBinding(bindings.get(0));
  }

  List<String> accessHistory() {
    return results.trail(AccessChange.class).stream()
        .map(
            change ->
                "%s, as %s was %s"
                    .formatted(
                        change.getChange(),
                        Names.describe(change.getCause().getObject()),
                        change.getCause().getAction()))
        .toList();
  }

  List<String> reasonsForParking() {
    return deadLetters.stream()
        .map(letter -> new String(letter.headers().lastHeader("grantline-reason").value(), UTF_8))
        .toList();
  }

  Progress progress() {
    return (Progress) results.desired().get(Aspect.PROGRESS.key(log.cluster())).getBody();
  }
}
