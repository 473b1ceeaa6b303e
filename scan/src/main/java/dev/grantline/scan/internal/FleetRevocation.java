package dev.grantline.scan.internal;

import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Cuts a namespace off across clusters, or undoes that: first a preview, then the question, then
 * the writes. A cluster that cannot be reached keeps no other from being changed.
 */
public final class FleetRevocation {
  /** The person who runs it. */
  public interface Operator {
    /** Shows what is about to happen, and returns whether to go on. */
    boolean agreesTo(List<RevokeStep> steps);

    void note(String text);
  }

  private interface ClusterWork<T> {
    List<T> run() throws InterruptedException;
  }

  private final Operator operator;
  private final List<String> failures = Collections.synchronizedList(new ArrayList<>());

  public FleetRevocation(Operator operator) {
    this.operator = operator;
  }

  /** What was not reached, refused, or is still permitted. */
  public List<String> failures() {
    return failures.stream().distinct().sorted().toList();
  }

  public void cutOff(
      List<Cluster> clusters, String namespace, Set<ApiFamily> families, Optional<UndoFile> undo)
      throws InterruptedException {
    Set<NamespaceCutOff> reached = ConcurrentHashMap.newKeySet();
    List<NamespaceCutOff> all =
        clusters.stream()
            .map(cluster -> new NamespaceCutOff(cluster, namespace, families))
            .toList();
    List<RevokeStep> steps =
        inEach(
            all,
            NamespaceCutOff::cluster,
            cutOff ->
                () -> {
                  List<RevokeStep> preview = cutOff.preview();
                  reached.add(cutOff);
                  return preview;
                });
    all.stream().flatMap(cutOff -> cutOff.notes().stream()).distinct().forEach(operator::note);
    if (operator.agreesTo(steps)) {
      undo.ifPresent(file -> reached.forEach(cutOff -> cutOff.saveTo(file)));
      failures.addAll(
          inEach(
              List.copyOf(reached), NamespaceCutOff::cluster, cutOff -> () -> cutOff.apply(undo)));
      if (failures.isEmpty()) {
        operator.note("Read again: no grant admits %s now.".formatted(namespace));
      }
    }
  }

  public void undo(UndoFile.Content file, Kubeconfig kubeconfig) throws InterruptedException {
    List<CutOffUndo> all =
        file.clusters().stream()
            .map(cuts -> new CutOffUndo(new Cluster(cuts.name(), kubeconfig, cuts.context()), cuts))
            .toList();
    if (operator.agreesTo(
        inEach(all, each -> each.cluster().name(), each -> () -> each.run(false, failures::add)))) {
      failures.clear();
      List<RevokeStep> done =
          inEach(all, each -> each.cluster().name(), each -> () -> each.run(true, failures::add));
      operator.note(
          "Grants that admit %s again: %d."
              .formatted(
                  file.namespace(),
                  done.stream().filter(step -> step.action().equals("restore")).count()));
    }
  }

  private <C, T> List<T> inEach(
      List<C> clusters, Function<C, String> name, Function<C, ClusterWork<T>> work)
      throws InterruptedException {
    List<Callable<List<T>>> tasks = new ArrayList<>();
    for (C cluster : clusters) {
      tasks.add(
          () -> {
            try {
              return work.apply(cluster).run();
            } catch (Problem e) {
              failures.add(
                  "Cluster %s was not reached. %s".formatted(name.apply(cluster), e.getMessage()));
              return List.of();
            }
          });
    }
    return FleetScan.fewAtATime(tasks).stream().flatMap(List::stream).toList();
  }
}
