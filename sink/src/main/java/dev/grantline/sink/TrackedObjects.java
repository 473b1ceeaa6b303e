package dev.grantline.sink;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects of one cluster that the sink has observed or has a desired state for. */
final class TrackedObjects {
  private final Map<Kind, Map<String, TrackedObject>> entries = new EnumMap<>(Kind.class);

  /** Adds an empty entry if there is none. */
  TrackedObject entry(Kind kind, ObjectId id) {
    return ofKind(kind).computeIfAbsent(key(id), key -> new TrackedObject(kind, key));
  }

  @Nullable TrackedObject find(ObjectId id) {
    return Kind.of(id).map(kind -> ofKind(kind).get(key(id))).orElse(null);
  }

  /** A copy, so that entries can be dropped on the way through it. */
  List<TrackedObject> all(Kind kind) {
    return List.copyOf(ofKind(kind).values());
  }

  void dropIfEmpty(TrackedObject entry) {
    if (entry.isEmpty()) {
      ofKind(entry.kind()).remove(entry.key(), entry);
    }
  }

  private Map<String, TrackedObject> ofKind(Kind kind) {
    return entries.computeIfAbsent(kind, none -> new HashMap<>());
  }

  private static String key(ObjectId id) {
    return Keys.of(id.getNamespace(), id.getName());
  }
}
