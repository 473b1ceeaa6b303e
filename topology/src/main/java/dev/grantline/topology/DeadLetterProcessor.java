package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares a rejected record for the dead-letter topic: as it came, with the reason in headers. */
final class DeadLetterProcessor
    implements FixedKeyProcessor<String, CheckedRecord, byte @Nullable []> {
  private static final Logger logger = LoggerFactory.getLogger(DeadLetterProcessor.class);

  /** A record that filled the log topic's limit must still fit with its headers. */
  private static final int LONGEST_VALUE = 1_000_000;

  private final RunningTasks tasks;

  private final Counter parked;
  private FixedKeyProcessorContext<String, byte @Nullable []> context;
  private String lastReason = "";

  DeadLetterProcessor(RunningTasks tasks, MeterRegistry meters) {
    this.tasks = tasks;
    this.parked =
        Counter.builder("grantline.dead.letters")
            .description("Log records that could not be applied")
            .register(meters);
  }

  @Initializer
  @Override
  public void init(FixedKeyProcessorContext<String, byte @Nullable []> context) {
    this.context = context;
  }

  @Override
  public void process(FixedKeyRecord<String, CheckedRecord> record) {
    CheckedRecord.Rejected rejected = (CheckedRecord.Rejected) record.value();
    var at = context.recordMetadata().orElseThrow();
    if (!tasks.of(context).repair().isNew("", at.offset())) {
      return;
    }
    String origin = at.topic() + "/" + at.partition() + "/" + at.offset();
    if (!rejected.reason().equals(lastReason)) {
      logger.warn("Parking {} on the dead-letter topic: {}", origin, rejected.reason());
      lastReason = rejected.reason();
    }
    parked.increment();
    byte[] value = rejected.value();
    FixedKeyRecord<String, byte @Nullable []> letter =
        record.withValue(
            value == null ? null : Arrays.copyOf(value, Math.min(value.length, LONGEST_VALUE)));
    letter
        .headers()
        .add("grantline-reason", rejected.reason().getBytes(UTF_8))
        .add("grantline-origin", origin.getBytes(UTF_8));
    context.forward(letter);
  }
}
