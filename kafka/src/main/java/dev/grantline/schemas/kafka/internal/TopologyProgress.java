package dev.grantline.schemas.kafka.internal;

import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Progress;
import java.time.Instant;
import java.util.Optional;

/**
 * How far the topology has evaluated one cluster's log, as it says in the desired topic. {@link
 * Progress} describes the fields that are not described here.
 *
 * @param sequence the number of the last log record that was applied
 * @param time the time of that record
 */
public record TopologyProgress(
    long sequence,
    Instant time,
    long offset,
    boolean known,
    boolean wantsFullSnapshot,
    long refusedReferences) {

  /** Empty for any other record of the desired topic. */
  public static Optional<TopologyProgress> in(Desired desired) {
    return desired.getBody() instanceof Progress body
        ? Optional.of(
            new TopologyProgress(
                desired.getSequence(),
                desired.getTime(),
                body.getOffset(),
                body.getKnown(),
                body.getWantsFullSnapshot(),
                body.getRefusedReferences()))
        : Optional.empty();
  }
}
