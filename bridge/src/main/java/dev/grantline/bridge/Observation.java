package dev.grantline.bridge;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Instant;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An object as it was at some time.
 *
 * @param state null if it was deleted
 */
record Observation(ObjectId id, @Nullable ObjectState state, Instant time) {
  /** Decoding loses the order of an object's maps, on which its bytes and its digest depend. */
  static ObjectState sorted(ObjectState decoded) {
    Object spec =
        decoded.getSpec() instanceof GrantSpec grant
            ? new GrantSpec(
                grant.getFrom(),
                grant.getTo(),
                grant.getFieldManager(),
                new TreeMap<>(grant.getAnnotations()))
            : decoded.getSpec();
    return new ObjectState(
        decoded.getId(),
        decoded.getUid(),
        decoded.getGeneration(),
        decoded.getResourceVersion(),
        decoded.getCreated(),
        new TreeMap<>(decoded.getLabels()),
        decoded.getController(),
        decoded.getTerminating(),
        decoded.getReferences(),
        spec);
  }

  /** Covers all that the log keeps, but for what moves with a write to the status. */
  @Nullable Hash digest() {
    if (state == null) {
      return null;
    }
    long generation = Kind.of(id).orElseThrow().isBinding() ? 0 : state.getGeneration();
    return Hashes.of(
        Codec.OBJECT.encode(
            new ObjectState(
                id,
                state.getUid(),
                generation,
                "",
                state.getCreated(),
                state.getLabels(),
                state.getController(),
                state.getTerminating(),
                state.getReferences(),
                state.getSpec())));
  }
}
