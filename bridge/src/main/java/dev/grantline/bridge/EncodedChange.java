package dev.grantline.bridge;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ObjectCopy;
import dev.grantline.schemas.internal.UnreadableMark;
import java.time.Instant;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A change to an object that waits to be logged. It waits encoded, since a decoded object with many
 * labels takes over ten times as much heap.
 *
 * @param encoded the object's state; empty if it was deleted
 * @param unreadable why the object could not be understood, if it could not
 */
@SuppressWarnings("ArrayRecordComponent") // Changes are never compared.
record EncodedChange(
    ObjectDigest digest, byte[] encoded, @Nullable String unreadable, Instant time) {
  /** The state is null if the object was deleted. */
  static EncodedChange of(ObjectId id, @Nullable ObjectState state, Instant time) {
    return new EncodedChange(
        ObjectDigest.of(id, state),
        state == null ? new byte[0] : Codec.OBJECT.encode(state),
        state == null ? null : UnreadableMark.reason(state).orElse(null),
        time);
  }

  /** Decoding loses the order of an object's maps, on which its bytes and its digest depend. */
  static ObjectState withSortedMaps(ObjectState decoded) {
    Object spec =
        decoded.getSpec() instanceof GrantSpec grant
            ? new GrantSpec(
                grant.getFrom(),
                grant.getTo(),
                grant.getFieldManager(),
                new TreeMap<>(grant.getAnnotations()))
            : decoded.getSpec();
    return ObjectCopy.with(decoded, new TreeMap<>(decoded.getLabels()), spec);
  }
}
