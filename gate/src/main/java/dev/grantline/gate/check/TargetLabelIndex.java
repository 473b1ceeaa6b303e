package dev.grantline.gate.check;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Selector;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Indexes the proposed Targets by label, so that a selector is tried only on likely matches. */
final class TargetLabelIndex {
  /** A proposed Target, and its state at the base if it has one. */
  record Versions(@Nullable ObjectState before, ObjectState after) {}

  private final ListMultimap<String, Versions> all = ArrayListMultimap.create();
  private final ListMultimap<String, Versions> relabelled = ArrayListMultimap.create();

  /** By namespace, key and value, in either version. */
  private final ListMultimap<List<String>, Versions> labelled = ArrayListMultimap.create();

  TargetLabelIndex(ClusterState base, ClusterState proposed) {
    for (ObjectState after : proposed.all(Kind.TARGET)) {
      String namespace = after.getId().getNamespace();
      ObjectState before = base.object(after.getId());
      Versions target = new Versions(before, after);
      all.put(namespace, target);
      Map<String, String> old = before == null ? Map.of() : before.getLabels();
      if (before == null || !old.equals(after.getLabels())) {
        relabelled.put(namespace, target);
      }
      for (var label : Sets.union(old.entrySet(), after.getLabels().entrySet())) {
        labelled.put(List.of(namespace, label.getKey(), label.getValue()), target);
      }
    }
  }

  /**
   * Returns a superset of the Targets that any of the selectors matches in either version.
   *
   * @param onlyRelabelled allows leaving out those that are neither new nor relabelled
   */
  Collection<Versions> candidates(
      String namespace, List<Selector> selectors, boolean onlyRelabelled) {
    List<Versions> pool = (onlyRelabelled ? relabelled : all).get(namespace);
    Set<Versions> found = Sets.newIdentityHashSet();
    for (Selector selector : selectors) {
      List<List<Versions>> narrowest =
          selector.getRequirements().stream()
              .filter(term -> term.getOperator().equals("In"))
              .map(
                  term ->
                      Lists.transform(
                          term.getValues(),
                          value -> labelled.get(List.of(namespace, term.getKey(), value))))
              .filter(lists -> size(lists) < pool.size())
              .min(Comparator.comparingInt(TargetLabelIndex::size))
              .orElse(null);
      if (narrowest == null) {
        return pool;
      }
      narrowest.forEach(found::addAll);
    }
    return found;
  }

  private static int size(List<List<Versions>> lists) {
    return lists.stream().mapToInt(List::size).sum();
  }
}
