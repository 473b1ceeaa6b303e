package dev.grantline.topology;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import org.jspecify.annotations.Nullable;

/** What goes from the queue to the join. The record's key starts with the cluster. */
sealed interface JoinInput {
  /** A new value for the table of grants; null for a deletion. The join hears it from the table. */
  record GrantRow(byte @Nullable [] value) implements JoinInput {}

  /** An object changed. For a grant the state is left out, since the table has it. */
  record Changed(ObjectId id, @Nullable ObjectState after) implements JoinInput {}

  /** A snapshot has ended, or a new slice has begun. */
  record Proceed() implements JoinInput {}

  /** All results so far are written, and this record may follow them. */
  record Settled(Desired progress) implements JoinInput {}

  /** The change of the table of grants at a key. */
  static JoinInput grantChanged(String key) {
    return new Changed(Keys.objectId(Keys.parts(key), 1), null);
  }
}
