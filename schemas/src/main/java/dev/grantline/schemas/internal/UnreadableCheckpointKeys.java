package dev.grantline.schemas.internal;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import java.util.Optional;

/**
 * The keys under which the checkpoints topic names the objects that could not be understood. The
 * value is the object's digest, and a tombstone says that it is readable again or gone. A reader
 * that knows only heads and digests passes over these keys.
 */
public final class UnreadableCheckpointKeys {
  private static final String UNREADABLE = "unreadable";
  private static final String INFIX = "/" + UNREADABLE + "/";

  private UnreadableCheckpointKeys() {}

  /** The object's key follows. */
  public static String prefix(String cluster) {
    return Keys.of(cluster, UNREADABLE);
  }

  /** Empty for any other key of the topic. */
  public static Optional<ObjectId> objectIn(String key) {
    if (!key.startsWith(INFIX, key.indexOf('/'))) {
      return Optional.empty();
    }
    List<String> parts = Keys.parts(key);
    return parts.size() == 5 ? Optional.of(Keys.objectId(parts, 2)) : Optional.empty();
  }
}
