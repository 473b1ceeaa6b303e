package dev.grantline.scan.internal;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.grantline.audit.query.Filter;
import dev.grantline.kube.Cluster;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Scans clusters, a few at a time. One that cannot be read keeps no other from being reported. */
public final class FleetScan {
  /** Each holds its cluster's objects in memory. */
  private static final int AT_ONCE = 4;

  private FleetScan() {}

  public static ScanResult of(List<Cluster> clusters, Set<ApiFamily> families, Filter filter)
      throws InterruptedException {
    filter.requireKindOfAnEnd();
    List<Callable<ScanResult>> scans =
        clusters.stream()
            .sorted(comparing(Cluster::name))
            .<Callable<ScanResult>>map(
                cluster -> () -> ClusterScan.of(ListedCluster.of(cluster, families), filter))
            .toList();
    List<ScanResult> results = fewAtATime(scans);
    return new ScanResult(
        results.stream().flatMap(one -> one.items().stream()).toList(),
        results.stream().flatMap(one -> one.findings().stream()).toList(),
        results.stream().flatMap(one -> one.unread().stream()).toList(),
        results.stream().flatMap(one -> one.notes().stream()).distinct().toList());
  }

  /** Runs a task for each cluster, and returns their results in order. */
  static <T> List<T> fewAtATime(List<Callable<T>> tasks) throws InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> task : threads.invokeAll(tasks)) {
        results.add(task.get());
      }
      return results;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    } finally {
      threads.shutdownNow();
    }
  }
}
