package dev.grantline.gate.render;

import dev.grantline.kube.manifest.Manifest;
import java.util.List;
import java.util.Set;

/** A chart or a kustomization: files of a tree from which a tool makes manifests. */
public interface Rendering {
  /** The files that decide the result. Known even if rendering fails. */
  Set<String> inputs();

  /** Each manifest is placed in the file that it came from. Throws a {@link ManifestProblem}. */
  List<Manifest> render(Renderer renderer);
}
