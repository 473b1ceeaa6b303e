package dev.grantline.bridge;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import java.util.Collections;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeSet;

/** The digest of each object that exists according to a cluster's log, in order of key. */
final class ObjectDigestSet {
  private final NavigableSet<ObjectDigest> digests = new TreeSet<>(ObjectDigest.BY_KEY);

  /** Whether the object was created, changed or deleted since it was last logged. */
  boolean differsFromLog(ObjectDigest seen) {
    ObjectDigest known = digests.ceiling(seen);
    return seen.isGone()
        ? known != null && ObjectDigest.BY_KEY.compare(known, seen) == 0
        : known == null || !known.isSameAs(seen);
  }

  void set(ObjectDigest seen) {
    if (seen.isGone()) {
      digests.remove(seen);
    } else if (!digests.add(seen)) {
      digests.remove(seen);
      digests.add(seen);
    }
  }

  SortedSet<ObjectDigest> all() {
    return Collections.unmodifiableSortedSet(digests);
  }

  SortedSet<ObjectDigest> of(Kind kind) {
    return Collections.unmodifiableSortedSet(range(kind.qualifiedName()));
  }

  /** The kind is given as snapshots list it. */
  void removeKind(String qualifiedName) {
    range(qualifiedName).clear();
  }

  void clear() {
    digests.clear();
  }

  /** A kind's keys start with its name and a slash, and 0 is the character after the slash. */
  private SortedSet<ObjectDigest> range(String qualifiedName) {
    String prefix = Keys.ofKind(qualifiedName);
    return digests.subSet(
        new ObjectDigest(prefix, null), new ObjectDigest(prefix.replace('/', '0'), null));
  }
}
