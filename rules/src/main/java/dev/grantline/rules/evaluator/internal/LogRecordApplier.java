package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.Phase;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.LargeObjectParts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a log record into changes to grants and objects. A full snapshot also deletes what it did
 * not name, and those deletions take the same way as any other.
 */
final class LogRecordApplier {
  /** The start of the keys of each family's grants, and then of all other objects. */
  private static final List<String> EVERYTHING =
      Stream.concat(
              ApiFamily.ALL.stream().map(family -> Keys.ofKind(family.grant().qualifiedName())),
              Stream.of(""))
          .toList();

  private final Tables tables;
  private final Table<ObjectState> parts;
  private final UnfinishedWork state;
  private final GrantJoin join;

  LogRecordApplier(Tables tables, Table<ObjectState> parts, UnfinishedWork state, GrantJoin join) {
    this.tables = tables;
    this.parts = parts;
    this.state = state;
    this.join = join;
  }

  /** Starts on a record, or goes on with it. Returns whether it is fully applied. */
  @CanIgnoreReturnValue
  boolean apply(QueuedRecord record, SliceBudget slice, JoinForwarder wiring) {
    Event event = record.getEvent();
    join.enter(record, slice);
    if (state.phase == Phase.IDLE) {
      start(record, wiring);
      slice.hasRoomAfterStep();
    }
    while (state.phase != Phase.IDLE && slice.hasRoom()) {
      switch (state.phase) {
        case FORGET_UNFINISHED_SNAPSHOT -> forgetUnfinishedSnapshot(event, slice);
        case PRUNE -> prune(record, slice, wiring);
        default -> wiring.proceed();
      }
    }
    if (state.phase != Phase.IDLE) {
      return false;
    }
    if (settles(record)) {
      state.settled = event.getSequence();
      state.settledTime = event.getTime();
      wiring.settled();
    }
    return true;
  }

  /** Whether a record that was just applied leaves nothing waiting for a later one. */
  boolean settles(QueuedRecord record) {
    Object body = record.getEvent().getBody();
    return state.parts == 0
        && (record.getSnapshot() == null
            || body instanceof SnapshotEnded
            || body instanceof ClusterReleased);
  }

  private void start(QueuedRecord record, JoinForwarder wiring) {
    Event event = record.getEvent();
    // An older release, which keeps no label index, may have applied the records in between.
    state.reindex |= event.getSequence() != state.applied + 1;
    state.applied = event.getSequence();
    ObjectId id = Events.objectOf(event);
    ObjectState after = Events.stateAfter(event);
    if (after != null && LargeObjectParts.isPart(after.getId())) {
      parts.put(Keys.of(String.valueOf(state.parts++)), after);
      return;
    }
    List<ObjectState> taken = takeParts();
    SnapshotBegan snapshot = record.getSnapshot();
    if (id != null) {
      change(
          id,
          after == null || taken.isEmpty() ? after : LargeObjectParts.join(taken, after),
          wiring);
    } else if (event.getBody() instanceof SnapshotBegan || isRetirement(event)) {
      state.enter(Phase.FORGET_UNFINISHED_SNAPSHOT);
    } else if (event.getBody() instanceof SnapshotEnded && snapshot != null) {
      state.enter(snapshot.getFull() ? Phase.PRUNE : Phase.START);
    }
  }

  private List<ObjectState> takeParts() {
    List<ObjectState> taken = new ArrayList<>();
    for (int part = 0; part < state.parts; part++) {
      taken.add(requireNonNull(parts.get(Keys.of(String.valueOf(part)))));
      parts.delete(Keys.of(String.valueOf(part)));
    }
    state.parts = 0;
    return taken;
  }

  /**
   * Changes are left over only where a snapshot was applied as it arrived, as format 1 did, and was
   * then cut short. The next full snapshot deletes those objects unless it names them too.
   */
  private void forgetUnfinishedSnapshot(Event event, SliceBudget slice) {
    for (PagedKeyIterator keys = PagedKeyIterator.of(pending(), "", state.after);
        keys.hasNext(); ) {
      state.after = keys.next();
      Pending left = requireNonNull(pending().get(state.after));
      pending().put(state.after, new Pending(left.getId(), left.getBefore(), false));
      if (!slice.hasRoomAfterStep()) {
        return;
      }
    }
    state.enter(isRetirement(event) ? Phase.PRUNE : Phase.IDLE);
  }

  /** Deletes the objects of one kind that the snapshot did not name. A retirement names none. */
  private void prune(QueuedRecord record, SliceBudget slice, JoinForwarder wiring) {
    List<String> prefixes =
        isRetirement(record.getEvent())
            ? EVERYTHING
            : requireNonNull(record.getSnapshot()).getKinds().stream().map(Keys::ofKind).toList();
    if (state.index == prefixes.size()) {
      state.enter(Phase.START);
      return;
    }
    String prefix = prefixes.get(state.index);
    Table<ObjectState> table =
        prefix.startsWith(GrantJoin.GRANTS) ? tables.grants() : tables.objects();
    for (PagedKeyIterator keys = PagedKeyIterator.of(table, prefix, state.after);
        keys.hasNext(); ) {
      state.after = keys.next();
      Pending named = pending().get(BufferedTable.escape(prefix + state.after));
      if (named == null || !named.getSeen()) {
        change(Keys.objectId(Keys.parts(prefix + state.after), 0), null, wiring);
      }
      if (!slice.hasRoomAfterStep()) {
        return;
      }
    }
    state.after = "";
    state.index++;
  }

  private Table<Pending> pending() {
    return state.current(tables.pending());
  }

  private static void change(ObjectId id, @Nullable ObjectState after, JoinForwarder wiring) {
    if (ApiFamily.isGrant(id)) {
      wiring.grant(id, after);
    } else {
      wiring.object(id, after);
    }
  }

  static boolean isRetirement(Event event) {
    return event.getBody() instanceof ClusterReleased released && released.getRetired();
  }
}
