package dev.grantline.gate.render;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** A directory that kustomize builds. Plugins stay off. */
public final class Kustomization implements Rendering {
  private static final List<String> NAMES =
      List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

  private final Tree tree;
  private final String directory;
  private final String file;
  private final String subject;
  private final KustomizationTracer traced;
  private final ObjectNode settings;
  private boolean readsOutsideFiles;
  private boolean inflatesCharts = true;

  /**
   * The directory must {@link #isIn} the tree.
   *
   * @param edit changes its settings, as Argo CD and Flux do before they build
   */
  public Kustomization(Tree tree, String directory, Consumer<ObjectNode> edit) {
    this.tree = tree;
    this.directory = directory;
    this.file = fileIn(tree, directory).orElseThrow();
    this.subject = file;
    this.traced = new KustomizationTracer(tree);
    this.settings = traced.settingsIn(file).deepCopy();
    edit.accept(settings);
    traced.traceLayer(file, subject, settings, List.of());
  }

  /**
   * One that has no file, since Flux writes it.
   *
   * @param subject the file at which a failure is reported
   * @param charts whose objects are among its resources
   */
  public Kustomization(
      Tree tree, String directory, String subject, ObjectNode settings, List<Chart> charts) {
    this.tree = tree;
    this.directory = directory;
    this.file = TreePaths.child(directory, NAMES.get(0));
    this.subject = subject;
    this.traced = new KustomizationTracer(tree);
    this.settings = settings;
    traced.traceLayer(file, subject, settings, charts);
  }

  /**
   * Sets what the tool that builds it allows.
   *
   * @param outsideFiles as with {@code --load-restrictor LoadRestrictionsNone}; off by default
   * @param helmCharts as with {@code --enable-helm}; on by default
   */
  @CanIgnoreReturnValue
  public Kustomization allowing(boolean outsideFiles, boolean helmCharts) {
    readsOutsideFiles = outsideFiles;
    inflatesCharts = helmCharts;
    return this;
  }

  public static boolean isIn(Tree tree, String directory) {
    return fileIn(tree, directory).isPresent();
  }

  public static boolean isNamed(String name) {
    return NAMES.contains(name);
  }

  /** A Component is built only as part of another kustomization. */
  public boolean isComponent() {
    return settings.path("kind").asString("").equals("Component");
  }

  /** The other directories that this one builds on. */
  public Set<String> included() {
    Set<String> included = new TreeSet<>(traced.included());
    charts().forEach(chart -> included.add(chart.directory()));
    included.remove(directory);
    return included;
  }

  /** The charts that it and its bases inflate. */
  public List<Chart> charts() {
    return traced.layers().stream().flatMap(layer -> layer.charts().stream()).toList();
  }

  @Override
  public Set<String> inputs() {
    Set<String> inputs = new TreeSet<>(traced.inputs());
    charts().forEach(chart -> inputs.addAll(chart.inputs()));
    return inputs;
  }

  @Override
  public List<Manifest> render(Renderer renderer) {
    traced.requireSafe(renderer.fetches());
    if (!inflatesCharts && !charts().isEmpty()) {
      throw new ManifestProblem(
          subject,
          0,
          "has helmCharts, but is built without --enable-helm; make the chart a source of its own");
    }
    String path = "./" + TreePaths.child("tree", directory);
    Optional<String> kustomize = renderer.program("kustomize");
    String program = kustomize.or(() -> renderer.program("kubectl")).orElse(null);
    if (program == null) {
      throw new NotRenderable(subject, 0, "neither kustomize nor kubectl is on PATH; install one");
    }
    List<String> command = List.of(program, kustomize.isPresent() ? "build" : "kustomize", path);
    KustomizeJob files = new KustomizeJob(tree, renderer, subject, traced.inputs());
    for (KustomizationTracer.Layer layer : traced.layers()) {
      boolean top = layer.file().equals(file);
      if (top || !layer.charts().isEmpty() || !layer.outside().isEmpty()) {
        files.rewrite(layer, readsOutsideFiles, top);
      }
    }
    KustomizeOriginTracer origins =
        new KustomizeOriginTracer(tree, directory, subject, files.origins());
    return renderer.run(
        files.job(),
        List.of(command),
        output -> origins.placed(renderer.relevant(Renderer.objectsIn(output, subject))));
  }

  static Optional<String> fileIn(Tree tree, String directory) {
    return NAMES.stream()
        .map(name -> TreePaths.child(directory, name))
        .filter(tree::exists)
        .findFirst();
  }
}
