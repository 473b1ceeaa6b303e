package dev.grantline.kube.internal;

import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Checks before a role starts that it can reach a cluster and has the rights that it needs there. A
 * mistake in the set-up then ends the process with one message, instead of being retried forever.
 */
public final class ClusterAccessCheck {
  private ClusterAccessCheck() {}

  /** Throws only if no cluster can be used. Clusters fail alone, and each keeps being tried. */
  public static void requireAny(List<Cluster> clusters, List<Rbac.Need> needs) {
    CompletableFuture<Void> usable = new CompletableFuture<>();
    List<CompletableFuture<Optional<String>>> checks = new ArrayList<>();
    for (Cluster cluster : clusters) {
      Supplier<Optional<String>> check =
          () -> {
            Optional<String> flaw = flaw(cluster, needs);
            if (flaw.isEmpty()) {
              usable.complete(null);
            }
            return flaw;
          };
      checks.add(CompletableFuture.supplyAsync(check, Threads.SHARED));
    }
    var allDone = CompletableFuture.allOf(checks.toArray(CompletableFuture[]::new));
    CompletableFuture.anyOf(usable, allDone).join();
    if (!usable.isDone()) {
      throw new Problem(
          "Cluster %s: %s".formatted(clusters.get(0).name(), checks.get(0).join().orElseThrow()));
    }
  }

  private static Optional<String> flaw(Cluster cluster, List<Rbac.Need> needs) {
    try (Api api = cluster.connect()) {
      Rbac.require(api, needs);
      api.source();
      return Optional.empty();
    } catch (ApiFailure e) {
      // A server that is busy or restarting shows no mistake in the set-up.
      boolean temporary = e.status() == ApiFailure.TOO_MANY_REQUESTS || e.status() >= 500;
      return temporary ? Optional.empty() : Optional.ofNullable(e.getMessage());
    } catch (Problem e) {
      return Optional.ofNullable(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("interrupted");
    }
  }
}
