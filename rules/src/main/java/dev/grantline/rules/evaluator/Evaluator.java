package dev.grantline.rules.evaluator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.Rule;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns log records into desired state and the trail. Within a snapshot it only takes notes:
 * unknown is not denied, so nothing is judged before the end marker.
 */
public final class Evaluator {
  /** How much is worked out. Tables that were filled under one are of no use under the other. */
  enum Scope {
    WHOLE,
    /** Who has access. That depends on grants and referrers alone, so nothing else is kept. */
    TRAIL
  }

  private final Function<String, Tables> tablesOf;
  private final Scope scope;

  public Evaluator(Tables fleet) {
    this(fleet::of, Scope.WHOLE);
  }

  Evaluator(Function<String, Tables> tablesOf, Scope scope) {
    this.tablesOf = tablesOf;
    this.scope = scope;
  }

  /** Applies a record that fits the chain. If it is about a grant, that table must have it. */
  public void apply(Chain.Step step, Results results) {
    Event event = step.logged().event();
    Tables tables = tablesOf.apply(event.getCluster());
    SnapshotBegan snapshot = step.snapshot();
    ObjectId id = Events.objectOf(event);
    if (id != null) {
      if (scope == Scope.TRAIL && Rule.of(id).isEmpty() && !Kind.REFERENCE_GRANT.is(id)) {
        return;
      }
      Pending change = new Pending(id, store(tables, id, Events.stateAfter(event)), true);
      if (snapshot == null) {
        new Settlement(tables, scope, step, results).settle(List.of(change));
      } else {
        defer(tables, change);
      }
    } else if (event.getBody() instanceof SnapshotBegan) {
      forgetWhatWasSeen(tables);
    } else if (event.getBody() instanceof SnapshotEnded && snapshot != null) {
      if (snapshot.getFull()) {
        prune(tables, snapshot.getKinds().stream().map(Keys::ofKind).toList());
      }
      new Settlement(tables, scope, step, results).settle(takePending(tables));
    } else if (event.getBody() instanceof ClusterReleased released && released.getRetired()) {
      forgetWhatWasSeen(tables);
      prune(tables, List.of(""));
      new Settlement(tables, scope, step, results).settle(takePending(tables));
    }
  }

  /** How many of a cluster's cross-namespace references no permission covers. */
  public long refusedReferences(String cluster) {
    return requireNonNullElse(tablesOf.apply(cluster).counters().get(Counters.REFUSED), 0L);
  }

  /** Returns the state that was replaced. */
  private static @Nullable ObjectState store(
      Tables tables, ObjectId id, @Nullable ObjectState after) {
    if (Kind.REFERENCE_GRANT.is(id)) {
      return null;
    }
    String key = Keys.of(id);
    ObjectState before = tables.objects().get(key);
    if (after == null) {
      tables.objects().delete(key);
    } else {
      tables.objects().put(key, after);
    }
    return before;
  }

  private static void defer(Tables tables, Pending change) {
    String key = Keys.of(change.getId());
    Pending earlier = tables.pending().get(key);
    tables
        .pending()
        .put(
            key, earlier == null ? change : new Pending(change.getId(), earlier.getBefore(), true));
  }

  /** Only a snapshot that a hole cut short leaves anything pending. */
  private static void forgetWhatWasSeen(Tables tables) {
    for (String key : tables.pending().keysAfter("")) {
      Pending left = requireNonNull(tables.pending().get(key));
      tables.pending().put(key, new Pending(left.getId(), left.getBefore(), false));
    }
  }

  /** Deletes the objects under some prefixes that the snapshot did not name. */
  private static void prune(Tables tables, List<String> prefixes) {
    for (String prefix : prefixes) {
      for (Table<ObjectState> table : List.of(tables.grants(), tables.objects())) {
        for (String rest : table.keysAfter(prefix)) {
          String key = prefix + rest;
          Pending pending = tables.pending().get(key);
          if (pending == null || !pending.getSeen()) {
            ObjectState gone = requireNonNull(table.get(key));
            table.delete(key);
            defer(tables, new Pending(gone.getId(), gone, true));
          }
        }
      }
    }
  }

  private static List<Pending> takePending(Tables tables) {
    List<Pending> changes = new ArrayList<>();
    for (String key : tables.pending().keysAfter("").stream().sorted().toList()) {
      changes.add(requireNonNull(tables.pending().get(key)));
      tables.pending().delete(key);
    }
    return changes;
  }
}
