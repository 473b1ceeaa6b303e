package dev.grantline.schemas;

import dev.grantline.schemas.avro.ObjectId;
import java.util.Optional;
import java.util.stream.Stream;

/** The type of a record in the desired topic, as the second part of its key gives it. */
public enum Aspect {
  /** An object's status. The object's key follows. */
  STATUS("status"),
  /** Whether a generated object should exist. The object's key follows. */
  PRESENCE("presence"),
  PROGRESS("progress"),
  /** The cluster's latest revocation. */
  REVOCATION("revocation");

  private final String part;

  Aspect(String part) {
    this.part = part;
  }

  public static Optional<Aspect> named(String part) {
    return Stream.of(values()).filter(aspect -> aspect.part.equals(part)).findAny();
  }

  /** Whether a key is that of a cluster's progress or revocation, and not of an object. */
  public static boolean isAboutCluster(String key) {
    int second = key.indexOf('/') + 1;
    return key.startsWith(PROGRESS.part, second) || key.startsWith(REVOCATION.part, second);
  }

  public String key(String cluster) {
    return Keys.of(cluster, part);
  }

  public String key(String cluster, ObjectId object) {
    return key(cluster) + Keys.of(object);
  }
}
