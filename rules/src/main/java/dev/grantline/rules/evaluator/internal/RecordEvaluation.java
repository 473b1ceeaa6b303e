package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.evaluator.Results;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.Phase;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SetMember;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The evaluation of one log record, or of one whole snapshot. It lasts from slice to slice, and
 * after a restart it is made anew from what the last slice saved.
 *
 * <p>The phases run in a fixed order, and each walks a table in the order of its keys. So the place
 * to go on from is a phase and a key, and the results do not depend on where a slice ended.
 */
final class RecordEvaluation {
  private static final List<Phase> PHASES = List.of(Phase.values());

  private final UnfinishedWork state;
  private final ObjectLookup objects;
  private final BufferedTable<Pending> changes;
  private final BufferedTable<PermissionChange> flips;
  private final BufferedTable<OpenRevocation> revocations;
  private final BufferedTable<SetMember> withdrawn;
  private final SubjectQueue queue;
  private final BufferedCounters counters;
  private final TrailWriter trail;
  private final DesiredStateWriter desired;
  private final AffectedSubjects affected;
  private final PermissionCounts permissions;
  private final SubjectEvaluator subjects;
  private SliceBudget slice = SliceBudget.endless();

  /** {@code change} is set for a watched change that is only now starting to be evaluated. */
  RecordEvaluation(
      Tables tables,
      WorkTables work,
      UnfinishedWork state,
      EvaluationScope scope,
      QueuedRecord record,
      @Nullable Pending change,
      Results results) {
    this.state = state;
    IntConsumer willWrite = length -> slice.addRecord(length);
    boolean starting = state.phase == Phase.START;
    changes = new BufferedTable<>(state.current(tables.pending()), change != null, willWrite);
    flips = new BufferedTable<>(state.current(work.flips()), starting, willWrite);
    revocations = new BufferedTable<>(state.current(work.revocations()), starting, willWrite);
    withdrawn = new BufferedTable<>(state.current(work.withdrawn()), starting, willWrite);
    queue =
        new SubjectQueue(new BufferedTable<>(state.current(work.subjects()), starting, willWrite));
    if (change != null) {
      changes.put(Keys.of(change.getId()), change);
    }

    boolean restate = record.getSnapshot() != null && record.getSnapshot().getFull();
    objects = new ObjectLookup(tables, changes);
    ReferenceIndex references = new ReferenceIndex(tables.references());
    counters = new BufferedCounters(tables.counters(), willWrite);
    trail = new TrailWriter(record, state, objects, flips, revocations, results);
    desired = new DesiredStateWriter(record.getEvent(), restate, withdrawn, results);
    affected = new AffectedSubjects(tables, objects, references, queue, restate, state.scans);
    permissions = new PermissionCounts(tables.covers(), objects, counters, trail, affected);
    subjects =
        new SubjectEvaluator(
            tables.outcomes(), scope, objects, references, counters, queue, trail, desired);
  }

  /** Returns when the record is evaluated, or the slice is full and the rest is saved. */
  void run(SliceBudget room) {
    slice = room;
    do {
      if (!affected.step() && !stepOfPhase()) {
        state.enter(PHASES.get((PHASES.indexOf(state.phase) + 1) % PHASES.size()));
      }
    } while (state.phase != Phase.IDLE && slice.hasRoomAfterStep());
    objects.endSlice();
    counters.save();
    state.scans = affected.unfinishedScans();
    queue.save();
    Stream.of(changes, flips, revocations, withdrawn).forEach(BufferedTable::save);
  }

  /** Returns false if the phase has nothing left to do. */
  private boolean stepOfPhase() {
    return switch (state.phase) {
      case START -> start();
      case OPEN_PERMISSIONS -> withNextGrant(permissions::countOpening);
      case CLOSE_PERMISSIONS -> withNextGrant(permissions::closeAndRecord);
      case FIND_SUBJECTS ->
          withNext(changes, key -> affected.changed(requireNonNull(changes.get(key))));
      case EVALUATE_SUBJECTS -> evaluateNextSubject();
      case WITHDRAW_DESIRED ->
          takeNext(withdrawn, key -> desired.withdraw(key, subjects::desiredOf));
      case WRITE_REVOCATIONS -> takeNext(revocations, trail::writeTotals);
      case CLEAR_FLIPS -> takeNext(flips, key -> {});
      case CLEAR_CHANGES -> takeNext(changes, key -> {});
      case IDLE, FORGET_UNFINISHED_SNAPSHOT, PRUNE ->
          throw new IllegalStateException(state.phase + " is no phase of the join");
    };
  }

  private boolean start() {
    trail.start();
    if (state.reindex) {
      state.reindex = false;
      affected.reindex();
    }
    return false;
  }

  /** A grant can cover hundreds of thousands of permissions, so each of them is a step. */
  private boolean withNextGrant(BiPredicate<String, Integer> hasStep) {
    String key = changes.next(state.after.isEmpty() ? GrantJoin.GRANTS : state.after);
    if (key == null || !key.startsWith(GrantJoin.GRANTS)) {
      return false;
    }
    if (!hasStep.test(key, state.index++)) {
      state.finishedWith(key);
    }
    return true;
  }

  private boolean evaluateNextSubject() {
    Subject subject = queue.next(state.after);
    if (subject != null && subjects.evaluate(subject)) {
      state.finishedWith(queue.remove(subject));
    }
    return subject != null;
  }

  private boolean withNext(BufferedTable<?> table, Consumer<String> action) {
    String key = table.next(state.after);
    if (key != null) {
      action.accept(key);
      state.finishedWith(key);
    }
    return key != null;
  }

  private boolean takeNext(BufferedTable<?> table, Consumer<String> action) {
    return withNext(table, action.andThen(table::remove));
  }
}
