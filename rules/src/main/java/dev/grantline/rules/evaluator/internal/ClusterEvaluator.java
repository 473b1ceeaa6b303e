package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Phase;
import dev.grantline.schemas.avro.Progress;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Applies one cluster's records in their order, a slice at a time.
 *
 * <p>A record waits in the queue while an earlier one is unfinished. The records of a snapshot wait
 * for its end marker, and are dropped if it was cut short, so such a snapshot counts for nothing.
 */
public final class ClusterEvaluator {
  private static final String STATE = "";

  private final WorkTables work;
  private final UnfinishedWork state;
  private final GrantJoin join;
  private final LogRecordApplier updater;

  /**
   * Takes up whatever work the tables hold.
   *
   * @param cursor where the cluster's log stood before the first record that this evaluator gets
   */
  public ClusterEvaluator(
      String cluster, Tables tables, WorkTables work, EvaluationScope scope, Cursor cursor) {
    ClusterWork saved = work.state().get(STATE);
    this.work = work;
    this.state = saved == null ? new UnfinishedWork(cursor) : new UnfinishedWork(saved);
    this.join = new GrantJoin(cluster, tables, work, state, scope);
    this.updater = new LogRecordApplier(tables, work.parts(), state, join);
  }

  public GrantJoin join() {
    return join;
  }

  /** Queues a record that fits the chain, and works as far as the slice allows. */
  public void offer(
      Chain.Step step, long offset, boolean alerts, SliceBudget slice, JoinForwarder wiring) {
    QueuedRecord record = queued(step, offset, alerts);
    Object body = record.getEvent().getBody();
    state.offset = offset;
    if (body instanceof SnapshotBegan || body instanceof ClusterReleased) {
      discardOpenSnapshot();
    }
    if (body instanceof SnapshotBegan) {
      state.openSnapshot = state.next;
    } else if (body instanceof SnapshotEnded) {
      state.openSnapshot = UnfinishedWork.NO_SNAPSHOT;
    }
    boolean itsTurn =
        state.first == state.next
            && state.openSnapshot == UnfinishedWork.NO_SNAPSHOT
            && state.restating == null;
    if (!(itsTurn && slice.hasRoom() && updater.apply(record, slice, wiring))) {
      work.queue().put(UnfinishedWork.sortable(state.next++), record);
    }
    resume(slice, wiring);
  }

  /** Applies a record at once and in full, for a caller whose tables cannot hold a queue. */
  public void applyNow(Chain.Step step, JoinForwarder wiring) {
    updater.apply(queued(step, 0, true), SliceBudget.endless(), wiring);
  }

  /** Notes a record of the cluster that does not fit the chain. */
  public void passOver(long offset) {
    state.offset = offset;
    save();
  }

  /** Asks for all desired state to be written again, as when its topic was lost. */
  public void restate() {
    state.restating = "";
    save();
  }

  /** Works as far as the slice allows, and saves where it stopped. */
  public void resume(SliceBudget slice, JoinForwarder wiring) {
    while (hasWork() && slice.hasRoom()) {
      if (state.restating != null && state.phase == Phase.IDLE) {
        join.enter(null, slice);
        wiring.proceed();
        if (state.restating == null) {
          wiring.settled();
        }
      } else {
        takeFirst(slice, wiring);
      }
    }
    save();
  }

  /** Whether anything can be done without another record. */
  public boolean hasWork() {
    return state.restating != null || hasRecordDue();
  }

  /** The offset of the first record that is due and not fully applied. */
  public OptionalLong unfinishedOffset() {
    return hasRecordDue() ? OptionalLong.of(at(state.first).getOffset()) : OptionalLong.empty();
  }

  /**
   * How far the log is applied. Null while desired state is being written again, since what its
   * topic holds is then only a part.
   *
   * @param read where the chain stands, which may be further
   */
  public @Nullable Desired progress(Cursor read) {
    return state.restating != null
        ? null
        : new Desired(
            state.settled,
            state.settledTime,
            new Progress(
                state.offset,
                state.settled > 0 && !read.getBroken(),
                read.getBroken() || read.getDoubted(),
                join.refusedReferences()));
  }

  private boolean hasRecordDue() {
    return state.first
        < (state.openSnapshot == UnfinishedWork.NO_SNAPSHOT ? state.next : state.openSnapshot);
  }

  private void takeFirst(SliceBudget slice, JoinForwarder wiring) {
    QueuedRecord record = at(state.first);
    state.discardUntil = Math.max(state.discardUntil, record.getDiscardUntil());
    if (state.first < state.discardUntil) {
      slice.hasRoomAfterStep();
    } else if (!updater.apply(record, slice, wiring)) {
      return;
    } else if (updater.settles(record)) {
      state.generation++;
    }
    work.queue().delete(UnfinishedWork.sortable(state.first++));
  }

  private void discardOpenSnapshot() {
    if (state.openSnapshot != UnfinishedWork.NO_SNAPSHOT) {
      QueuedRecord marker = at(state.openSnapshot);
      work.queue()
          .put(
              UnfinishedWork.sortable(state.openSnapshot),
              QueuedRecord.newBuilder(marker).setDiscardUntil(state.next).build());
      state.openSnapshot = UnfinishedWork.NO_SNAPSHOT;
    }
  }

  private static QueuedRecord queued(Chain.Step step, long offset, boolean alerts) {
    Event event = step.logged().event();
    SnapshotBegan snapshot = step.snapshot();
    if (snapshot != null && Events.objectOf(event) != null) {
      snapshot = new SnapshotBegan(snapshot.getFull(), List.of(), null, new Source(null), 0);
    }
    return new QueuedRecord(event, step.logged().hash(), snapshot, offset, alerts, 0L);
  }

  private QueuedRecord at(long place) {
    return requireNonNull(work.queue().get(UnfinishedWork.sortable(place)));
  }

  private void save() {
    work.state().put(STATE, state.toSaved());
  }
}
