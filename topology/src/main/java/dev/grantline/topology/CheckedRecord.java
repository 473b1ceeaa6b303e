package dev.grantline.topology;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.schemas.avro.Cursor;
import org.jspecify.annotations.Nullable;

/** A record of the events topic, once it has been checked against its cluster's chain. */
sealed interface CheckedRecord {
  /**
   * It continues the chain.
   *
   * @param before where the chain stood
   */
  record Accepted(Chain.Step step, Cursor before) implements CheckedRecord {}

  /**
   * It goes to the dead-letter topic.
   *
   * @param cluster set if the record shows that this cluster's log has a hole, or may have one
   */
  record Rejected(String reason, byte @Nullable [] value, @Nullable String cluster)
      implements CheckedRecord {}
}
