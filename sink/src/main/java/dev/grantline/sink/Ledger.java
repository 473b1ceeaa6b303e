package dev.grantline.sink;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has an entry for each object of a cluster that is observed or desired. */
final class Ledger {
  private final Map<Kind, Map<String, LedgerEntry>> entries = new EnumMap<>(Kind.class);

  /** Adds an empty entry if there is none. */
  LedgerEntry entry(Kind kind, ObjectId id) {
    return ofKind(kind).computeIfAbsent(key(id), key -> new LedgerEntry(kind, key));
  }

  @Nullable LedgerEntry find(ObjectId id) {
    return Kind.of(id).map(kind -> ofKind(kind).get(key(id))).orElse(null);
  }

  /** A copy, so that entries can be dropped on the way through it. */
  List<LedgerEntry> all(Kind kind) {
    return List.copyOf(ofKind(kind).values());
  }

  void dropIfEmpty(LedgerEntry entry) {
    if (entry.isEmpty()) {
      ofKind(entry.kind()).remove(entry.key(), entry);
    }
  }

  private Map<String, LedgerEntry> ofKind(Kind kind) {
    return entries.computeIfAbsent(kind, none -> new HashMap<>());
  }

  private static String key(ObjectId id) {
    return Keys.of(id.getNamespace(), id.getName());
  }
}
