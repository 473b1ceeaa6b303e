package dev.grantline.rules.evaluator;

import dev.grantline.rules.evaluator.internal.ClusterEvaluator;
import dev.grantline.rules.evaluator.internal.EvaluationScope;
import dev.grantline.rules.evaluator.internal.JoinForwarder;
import dev.grantline.rules.evaluator.internal.WorkTables;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns log records into desired state and the trail, each record in one call. Within a snapshot it
 * only takes notes: unknown is not denied, so nothing is judged before the end marker.
 */
public final class Evaluator {
  private final Tables fleet;
  private final Map<String, ClusterEvaluator> clusters = new HashMap<>();

  public Evaluator(Tables fleet) {
    this.fleet = fleet;
  }

  /** Applies a record that fits the chain. */
  public void apply(Chain.Step step, Results results) {
    String name = step.logged().event().getCluster();
    ClusterEvaluator cluster = cluster(name);
    cluster.applyNow(step, JoinForwarder.direct(fleet.of(name), cluster.join(), results));
  }

  /** How many of a cluster's cross-namespace references no permission covers. */
  public long refusedReferences(String cluster) {
    return cluster(cluster).join().refusedReferences();
  }

  private ClusterEvaluator cluster(String name) {
    return clusters.computeIfAbsent(
        name,
        none ->
            new ClusterEvaluator(
                name, fleet.of(name), WorkTables.inMemory(), EvaluationScope.WHOLE, Chain.START));
  }
}
