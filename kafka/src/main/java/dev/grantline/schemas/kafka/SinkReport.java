package dev.grantline.schemas.kafka;

import java.time.Instant;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * How many writes a sink has pending. The report travels as the metadata of the sink's committed
 * offset, so a sink needs no right to write to any topic.
 */
public record SinkReport(long unwritten, Instant time) {
  private static final Pattern FORM = Pattern.compile("unwritten=(\\d{1,18}) at=(\\d{1,15})");

  public static Optional<SinkReport> in(OffsetAndMetadata committed) {
    return FORM.matcher(committed.metadata())
        .results()
        .findFirst()
        .map(
            fields ->
                new SinkReport(
                    Long.parseLong(fields.group(1)),
                    Instant.ofEpochMilli(Long.parseLong(fields.group(2)))));
  }

  public OffsetAndMetadata at(long offset) {
    return new OffsetAndMetadata(offset, "unwritten=" + unwritten + " at=" + time.toEpochMilli());
  }
}
