package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cluster's objects before and after the current record. */
final class ObjectLookup {
  private final Tables tables;
  private final BufferedTable<Pending> changes;
  private final Map<ObjectId, Optional<ObjectState>> read = new HashMap<>();

  ObjectLookup(Tables tables, BufferedTable<Pending> changes) {
    this.tables = tables;
    this.changes = changes;
  }

  /** Keeps the object for the rest of the slice, since many subjects may ask for it. */
  @Nullable ObjectState get(ObjectId id) {
    Table<ObjectState> table = Kind.REFERENCE_GRANT.is(id) ? tables.grants() : tables.objects();
    return read.computeIfAbsent(id, unread -> Optional.ofNullable(table.get(Keys.of(id))))
        .orElse(null);
  }

  void endSlice() {
    read.clear();
  }

  /** For an object that the current record changed. */
  @Nullable ObjectState before(ObjectId id) {
    Pending change = changes.get(Keys.of(id));
    return change == null ? null : change.getBefore();
  }

  /** What the current record did to an object; null if nothing. */
  @Nullable Action actionOn(ObjectId id) {
    Pending change = changes.get(Keys.of(id));
    if (change == null) {
      return null;
    }
    ObjectState before = change.getBefore();
    ObjectState after = get(id);
    if (after == null) {
      return Action.DELETED;
    }
    if (before == null || !before.getUid().equals(after.getUid())) {
      return Action.CREATED;
    }
    return before.equals(after) ? null : Action.UPDATED;
  }
}
