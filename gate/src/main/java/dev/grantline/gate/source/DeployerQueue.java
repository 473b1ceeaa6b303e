package dev.grantline.gate.source;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.schemas.Problem;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects the objects of Argo CD and Flux from all that is read, and hands each out once. */
final class DeployerQueue {
  static final int MAX_DEPLOYERS = 50_000;
  private static final int MAX_NESTING = 10;

  private final Deque<FoundObject> applications = new ArrayDeque<>();
  private final Deque<FoundObject> kustomizations = new ArrayDeque<>();
  private final Deque<FoundObject> releases = new ArrayDeque<>();
  private final Deque<FoundObject> sets = new ArrayDeque<>();
  private final Set<List<Object>> seen = new HashSet<>();
  private final FluxReferents referents;
  private int handedOut;

  DeployerQueue(FluxReferents referents) {
    this.referents = referents;
  }

  /** Returns whether the object is one that deploys others. */
  @CanIgnoreReturnValue
  boolean add(FoundObject found) {
    boolean flux = found.isFluxKustomization() || found.isHelmRelease();
    boolean set = found.is("argoproj.io", "ApplicationSet");
    if (!flux && !set && !found.is("argoproj.io", "Application")) {
      referents.add(found);
      return false;
    }
    // An Application names its cluster, while an object of Flux deploys to the one that it is in.
    String site =
        found.cluster().isEmpty() && found.isHelmRelease() ? found.overlay() : found.cluster();
    Manifest manifest = found.manifest();
    if (seen.add(
        List.of(
            manifest.name(),
            manifest.object().path("spec"),
            flux ? List.of(site, found.namespace()) : ""))) {
      (flux ? (found.isHelmRelease() ? releases : kustomizations) : (set ? sets : applications))
          .add(found);
    }
    return true;
  }

  /**
   * The next object to follow. ApplicationSets and HelmReleases wait until {@code allAreFound},
   * since any source may still register a cluster or hold their values.
   */
  Optional<FoundObject> next(boolean allAreFound) {
    FoundObject next = applications.poll();
    if (next == null && !kustomizations.isEmpty()) {
      next =
          kustomizations.stream()
              .filter(this::hasItsVariables)
              .findFirst()
              .orElse(kustomizations.peek());
      kustomizations.remove(next);
    }
    if (next == null && allAreFound) {
      next = sets.isEmpty() ? releases.poll() : sets.poll();
    }
    if (next != null && (next.nesting() > MAX_NESTING || ++handedOut > MAX_DEPLOYERS)) {
      throw new Problem(
          "%s: Applications are nested over %d deep, or number over %d. Exclude some in %s."
              .formatted(next.manifest().place(), MAX_NESTING, MAX_DEPLOYERS, Settings.FILE));
    }
    return Optional.ofNullable(next);
  }

  private boolean hasItsVariables(FoundObject kustomization) {
    return kustomization
        .manifest()
        .object()
        .at("/spec/postBuild/substituteFrom")
        .valueStream()
        .allMatch(reference -> referents.isDeployed(kustomization, reference));
  }
}
