package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterators;
import com.google.common.collect.Maps;
import dev.grantline.rules.Rule;
import dev.grantline.rules.evaluator.Results;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.rules.internal.HeldSelection;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.Phase;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ReferencePath;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Joins one cluster's references against its grants, driven by the changes to both. A change that
 * was watched is evaluated at once. Those of a snapshot are noted, and evaluated together at its
 * end marker, so that an object which is not yet listed causes no false refusal.
 */
public final class GrantJoin {
  /** Starts the key of a grant of any family, and of nothing else. */
  static final String GRANTS = Kind.REFERENCE_GRANT.toString();

  /** Of an object that no selector can choose, the rules read these labels alone. */
  private static final Set<String> READ_LABELS =
      Set.of(
          Names.MANAGED_BY, Names.TEMPLATE, Names.TENANT, Names.TENANT_UID, UnreadableMark.LABEL);

  private static final int ORDINARY_LABELS = 64;

  private final String cluster;
  private final Tables tables;
  private final WorkTables work;
  private final UnfinishedWork state;
  private final EvaluationScope scope;
  private @Nullable QueuedRecord record;
  private @Nullable RecordEvaluation unfinished;
  private SliceBudget slice = SliceBudget.endless();

  GrantJoin(
      String cluster, Tables tables, WorkTables work, UnfinishedWork state, EvaluationScope scope) {
    this.cluster = cluster;
    this.tables = tables;
    this.work = work;
    this.state = state;
    this.scope = scope;
  }

  /** Says which record the next calls are for. Null is for writing all desired state again. */
  void enter(@Nullable QueuedRecord current, SliceBudget room) {
    record = current;
    slice = room;
  }

  /** Whether the current record's revocations are new, and so need alerts. */
  public boolean alerts() {
    return record != null && record.getAlerts();
  }

  /** An object changed. For a grant the state is not needed, as the table of grants has it. */
  public void changed(ObjectId id, @Nullable ObjectState after, Results results) {
    QueuedRecord cause = requireNonNull(record);
    boolean isGrant = ApiFamily.isGrant(id);
    if (scope == EvaluationScope.TRAIL && !isGrant && !canCross(id)) {
      return;
    }
    Pending change = new Pending(id, isGrant ? null : replace(id, after), true);
    if (cause.getSnapshot() == null && Events.objectOf(cause.getEvent()) != null) {
      state.enter(Phase.START);
      evaluate(cause, change, results);
    } else {
      String key = BufferedTable.escape(Keys.of(id));
      Table<Pending> noted = state.current(tables.pending());
      Pending earlier = noted.get(key);
      noted.put(key, earlier == null ? change : new Pending(id, earlier.getBefore(), true));
    }
  }

  /**
   * Evaluates a snapshot that has ended, or goes on where the last slice stopped. All results of
   * one record go to the receiver that it was begun with.
   */
  public void proceed(Results results) {
    if (record == null) {
      restate(results);
    } else {
      evaluate(record, null, results);
    }
  }

  /** How many cross-namespace references no permission covers. */
  public long refusedReferences() {
    return requireNonNullElse(tables.counters().get(BufferedCounters.REFUSED), 0L);
  }

  private void evaluate(QueuedRecord cause, @Nullable Pending change, Results results) {
    RecordEvaluation evaluation =
        unfinished != null
            ? unfinished
            : new RecordEvaluation(tables, work, state, scope, cause, change, results);
    evaluation.run(slice);
    unfinished = state.phase == Phase.IDLE ? null : evaluation;
  }

  private void restate(Results results) {
    PagedKeyIterator subjects =
        PagedKeyIterator.of(tables.outcomes(), "", requireNonNull(state.restating));
    while (subjects.hasNext()) {
      state.restating = subjects.next();
      for (Object desired : requireNonNull(tables.outcomes().get(state.restating)).getDesired()) {
        results.desired(
            DesiredStateWriter.key(cluster, desired),
            new Desired(state.settled, state.settledTime, desired));
      }
      if (!slice.hasRoomAfterStep()) {
        return;
      }
    }
    state.restating = null;
  }

  private static boolean canCross(ObjectId referrer) {
    return Rule.of(referrer).isPresent()
        || Kind.of(referrer).map(ApiFamily::referencesOf).orElse(List.of()).stream()
            .anyMatch(row -> row.fields() != ReferencePath.Fields.LOCAL);
  }

  /** Returns the state that was replaced. */
  private @Nullable ObjectState replace(ObjectId id, @Nullable ObjectState after) {
    String key = Keys.of(id);
    ObjectState before = tables.objects().get(key);
    if (after == null) {
      tables.objects().delete(key);
    } else if (before != null && Kind.GRANT_TEMPLATE.is(id)) {
      tables.objects().put(key, HeldSelection.afterEdit(before, after, this::namespaces));
    } else {
      tables.objects().put(key, withoutIdleLabels(after));
    }
    return before;
  }

  private Iterator<ObjectState> namespaces() {
    String prefix = Keys.ofKind(Kind.NAMESPACE.qualifiedName()) + Keys.of("");
    return Iterators.transform(
        PagedKeyIterator.of(tables.objects(), prefix, ""),
        key -> requireNonNull(tables.objects().get(prefix + key)));
  }

  /** One verdict reads many bindings, and a megabyte of labels on each would fill the heap. */
  private static ObjectState withoutIdleLabels(ObjectState object) {
    ObjectId id = object.getId();
    if (object.getLabels().size() <= ORDINARY_LABELS
        || Kind.TARGET.is(id)
        || id.getNamespace().isEmpty()) {
      return object;
    }
    return ObjectState.newBuilder(object)
        .setLabels(new TreeMap<>(Maps.filterKeys(object.getLabels(), READ_LABELS::contains)))
        .build();
  }
}
