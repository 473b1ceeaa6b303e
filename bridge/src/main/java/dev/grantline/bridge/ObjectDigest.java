package dev.grantline.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** An object's key and the hash of its content, which share one array to save heap. */
final class ObjectDigest {
  private static final int DIGEST_BYTES = 32;

  static final Comparator<ObjectDigest> BY_KEY =
      (a, b) ->
          Arrays.compareUnsigned(
              a.bytes, DIGEST_BYTES, a.bytes.length, b.bytes, DIGEST_BYTES, b.bytes.length);

  private final byte[] bytes;

  /** Without a digest, it says that the object is gone. */
  ObjectDigest(String key, @Nullable Hash digest) {
    this.bytes = Bytes.concat((digest == null ? Hashes.NONE : digest).bytes(), key.getBytes(UTF_8));
  }

  /** Hashes all that the log keeps of an object, except what a write to its status changes. */
  static ObjectDigest of(ObjectId id, @Nullable ObjectState state) {
    if (state == null) {
      return new ObjectDigest(Keys.of(id), null);
    }
    ObjectState hashed =
        new ObjectState(
            id,
            state.getUid(),
            Kind.of(id).orElseThrow().isBinding() ? 0 : state.getGeneration(),
            "",
            state.getCreated(),
            state.getLabels(),
            state.getController(),
            state.getTerminating(),
            state.getReferences(),
            state.getSpec());
    return new ObjectDigest(Keys.of(id), Hashes.of(Codec.OBJECT.encode(hashed)));
  }

  String key() {
    return new String(bytes, DIGEST_BYTES, bytes.length - DIGEST_BYTES, UTF_8);
  }

  ObjectId id() {
    return Keys.objectId(Keys.parts(key()), 0);
  }

  Hash digest() {
    return new Hash(Arrays.copyOf(bytes, DIGEST_BYTES));
  }

  boolean isGone() {
    return Arrays.equals(bytes, 0, DIGEST_BYTES, Hashes.NONE.bytes(), 0, DIGEST_BYTES);
  }

  ObjectDigest gone() {
    return new ObjectDigest(key(), null);
  }

  boolean isSameAs(ObjectDigest other) {
    return Arrays.equals(bytes, other.bytes);
  }
}
