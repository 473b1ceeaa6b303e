package dev.grantline.gate.source;

import com.google.common.base.Strings;
import dev.grantline.kube.manifest.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * An object that configures Argo CD or Flux, with how it came to be deployed.
 *
 * @param namespace its own, or else its source's; empty if neither names one
 * @param cluster the one that it lives in; empty if that is not known
 * @param overlay the kustomization or chart that rendered it; empty if none did
 * @param origins the files that decide its content
 * @param nesting how many other objects it took to render it
 */
record FoundObject(
    Manifest manifest,
    String namespace,
    String cluster,
    String overlay,
    Iterable<String> origins,
    int nesting) {
  static FoundObject of(
      Manifest manifest,
      @Nullable String namespace,
      String cluster,
      String overlay,
      Iterable<String> origins,
      int nesting) {
    String own = manifest.object().at("/metadata/namespace").asString("");
    return new FoundObject(
        manifest,
        own.isEmpty() ? Strings.nullToEmpty(namespace) : own,
        cluster,
        overlay,
        origins,
        nesting);
  }

  boolean is(String group, String kind) {
    return manifest.kind().equals(kind) && manifest.apiVersion().startsWith(group + "/");
  }

  boolean isFluxKustomization() {
    return is("kustomize.toolkit.fluxcd.io", "Kustomization");
  }

  boolean isHelmRelease() {
    return is("helm.toolkit.fluxcd.io", "HelmRelease");
  }
}
