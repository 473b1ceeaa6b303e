package dev.grantline.rules.evaluator.internal;

import static java.util.stream.Collectors.toSet;

import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A cluster's objects before and after the current record. */
final class ObjectLookup {
  private final Tables tables;
  private final BufferedTable<Pending> changes;
  private final Map<ObjectId, Optional<ObjectState>> read = new HashMap<>();

  private @Nullable ObjectId lastReferrer;
  private Set<ObjectId> namedByLastReferrer = Set.of();

  ObjectLookup(Tables tables, BufferedTable<Pending> changes) {
    this.tables = tables;
    this.changes = changes;
  }

  /** Keeps the object for the rest of the slice, since many subjects may ask for it. */
  @Nullable ObjectState get(ObjectId id) {
    Table<ObjectState> table = ApiFamily.isGrant(id) ? tables.grants() : tables.objects();
    return read.computeIfAbsent(id, unread -> Optional.ofNullable(table.get(Keys.of(id))))
        .orElse(null);
  }

  /** Subjects come in the order of their keys, so one referrer's set serves all of its own. */
  boolean names(ObjectId referrer, ObjectId referent) {
    if (!Objects.equals(referrer, lastReferrer)) {
      ObjectState object = get(referrer);
      lastReferrer = referrer;
      namedByLastReferrer =
          object == null
              ? Set.of()
              : object.getReferences().stream().map(Reference::getTo).collect(toSet());
    }
    return namedByLastReferrer.contains(referent);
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
