package dev.grantline.bridge;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.Unreadable;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An observation that waits to be logged. It waits encoded, since an object with many labels takes
 * over ten times as much heap as that.
 */
final class Change {
  private final KeyedDigest digest;
  private final byte[] encoded;
  private final @Nullable String unreadable;
  private final Instant time;

  Change(Observation seen) {
    ObjectState state = seen.state();
    this.digest = new KeyedDigest(Keys.of(seen.id()), seen.digest());
    this.encoded = state == null ? new byte[0] : Codec.OBJECT.encode(state);
    this.unreadable = state == null ? null : Unreadable.reason(state).orElse(null);
    this.time = seen.time();
  }

  KeyedDigest digest() {
    return digest;
  }

  /** The object's state; empty if it is gone. */
  byte[] encoded() {
    return encoded;
  }

  /** Why the object could not be understood, if it could not. */
  @Nullable String unreadable() {
    return unreadable;
  }

  Instant time() {
    return time;
  }
}
