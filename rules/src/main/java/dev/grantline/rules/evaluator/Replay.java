package dev.grantline.rules.evaluator;

import dev.grantline.schemas.Events;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The topology's steps on the heap: follow the chain, keep the table of grants, evaluate. */
public final class Replay {
  private final Map<String, Tables> tables = new HashMap<>();

  private final Map<String, Cursor> cursors = new HashMap<>();

  private final Evaluator evaluator;
  private final Results results;

  private Replay(Evaluator.Scope scope, Results results) {
    this.evaluator = new Evaluator(this::tablesOf, scope);
    this.results = results;
  }

  /** Yields all that the topology would. */
  public static Replay whole(Results results) {
    return new Replay(Evaluator.Scope.WHOLE, results);
  }

  /** Yields the same trail for a fraction of the work. */
  public static Replay ofTrail(Consumer<TrailRecord> trail) {
    return new Replay(
        Evaluator.Scope.TRAIL,
        new Results() {
          @Override
          public void desired(String key, @Nullable Desired desired) {
            throw new IllegalStateException("a replay of the trail desires nothing");
          }

          @Override
          public void trail(TrailRecord record) {
            trail.accept(record);
          }
        });
  }

  public Chain.Fit apply(Logged logged) {
    Event event = logged.event();
    Chain.Step step = Chain.follow(cursors.getOrDefault(event.getCluster(), Chain.START), logged);
    cursors.put(event.getCluster(), step.cursor());
    if (step.fit().isApplied()) {
      ObjectId id = Events.objectOf(event);
      if (id != null && Kind.REFERENCE_GRANT.is(id)) {
        Table<ObjectState> grants = tablesOf(event.getCluster()).grants();
        ObjectState grant = Events.stateAfter(event);
        if (grant == null) {
          grants.delete(Keys.of(id));
        } else {
          grants.put(Keys.of(id), grant);
        }
      }
      evaluator.apply(step, results);
    }
    return step.fit();
  }

  private Tables tablesOf(String cluster) {
    return tables.computeIfAbsent(cluster, none -> Tables.inMemory());
  }
}
