package dev.grantline.rules.evaluator;

import dev.grantline.rules.evaluator.internal.ClusterEvaluator;
import dev.grantline.rules.evaluator.internal.EvaluationScope;
import dev.grantline.rules.evaluator.internal.JoinForwarder;
import dev.grantline.rules.evaluator.internal.SliceBudget;
import dev.grantline.rules.evaluator.internal.WorkTables;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Evaluates a log in memory, with the same steps and results as the topology. */
public final class Replay {
  private record Cluster(ClusterEvaluator evaluator, JoinForwarder wiring) {}

  private final Map<String, Cluster> clusters = new HashMap<>();
  private final Map<String, Cursor> cursors = new HashMap<>();
  private final EvaluationScope scope;
  private final Results results;

  private Replay(EvaluationScope scope, Results results) {
    this.scope = scope;
    this.results = results;
  }

  /** Yields all that the topology would. */
  public static Replay whole(Results results) {
    return new Replay(EvaluationScope.WHOLE, results);
  }

  /** Yields the same trail for a fraction of the work. */
  public static Replay ofTrail(Consumer<TrailRecord> trail) {
    return new Replay(
        EvaluationScope.TRAIL,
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
      Cluster cluster = clusters.computeIfAbsent(event.getCluster(), this::start);
      cluster.evaluator().offer(step, 0, true, SliceBudget.endless(), cluster.wiring());
    }
    return step.fit();
  }

  private Cluster start(String name) {
    Tables tables = Tables.inMemory();
    ClusterEvaluator evaluator =
        new ClusterEvaluator(name, tables, WorkTables.inMemory(), scope, Chain.START);
    return new Cluster(evaluator, JoinForwarder.direct(tables, evaluator.join(), results));
  }
}
