package dev.grantline.gate.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Maps;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A Helm chart with its values. Dependencies on other directories of the tree are filled in. */
public final class Chart implements Rendering {
  /** Given to helm in place of a namespace, since it would otherwise write "default". */
  public static final String NO_NAMESPACE = "grantline-no-namespace";

  public static final String FILE = "Chart.yaml";

  private static final String LOCAL = "file://";
  private static final String SOURCE = "# Source: ";
  private static final Pattern OTHER_VALUES =
      Pattern.compile("(?!templates/|charts/|ci/|tests/|values\\.yaml$).*values.*\\.ya?ml");
  private static final int MAX_DEPENDENCIES = 200;

  /** A values file, which may be in another revision, or values that were written out. */
  public record Values(@Nullable String file, Supplier<byte[]> content) {
    public static Values in(Tree tree, String file) {
      return new Values(file, () -> tree.read(file));
    }

    public static Values written(String yaml) {
      return new Values(null, () -> yaml.getBytes(UTF_8));
    }
  }

  /**
   * How a chart is installed.
   *
   * @param flags each one word, in the form {@code --flag=value}
   */
  public record Install(
      String release, @Nullable String namespace, List<Values> values, List<String> flags) {}

  private final Tree tree;
  private final String directory;
  private final String file;
  private final Install install;

  /** From where a file stands in the chart to where it stands in the tree. */
  private final SortedMap<String, String> files = new TreeMap<>();

  private final List<ManifestProblem> obstacles = new ArrayList<>();
  private final List<String> dependencies = new ArrayList<>();
  private boolean hasRemoteDependency;

  public Chart(Tree tree, String directory, Install install) {
    this.tree = tree;
    this.directory = directory;
    this.file = TreePaths.child(directory, FILE);
    this.install = install;
    try {
      add("", directory);
    } catch (ManifestProblem e) {
      obstacles.add(e);
    }
  }

  public static boolean isIn(Tree tree, String directory) {
    return tree.exists(TreePaths.child(directory, FILE));
  }

  /** The flags for {@code apiVersions} and {@code kubeVersion} in Argo CD or a kustomization. */
  public static List<String> capabilityFlags(JsonNode options) {
    List<String> flags = new ArrayList<>();
    options.path("apiVersions").forEach(each -> flags.add("--api-versions=" + each.asString("")));
    if (options.hasNonNull("kubeVersion")) {
      flags.add("--kube-version=" + options.path("kubeVersion").asString(""));
    }
    return flags;
  }

  String directory() {
    return directory;
  }

  /** A library renders nothing of its own. */
  public boolean isLibrary() {
    return obstacles.isEmpty() && metadata(file).path("type").asString("").equals("library");
  }

  /** The other directories that this one builds on. */
  public List<String> included() {
    return dependencies;
  }

  /** The files that this install passes to helm. */
  public List<String> valuesInUse() {
    return install.values.stream().map(Values::file).filter(Objects::nonNull).toList();
  }

  /** The files in the chart, such as values-prod.yaml, that count only if they are passed. */
  public Collection<String> valuesOnOffer() {
    return Maps.filterKeys(files, path -> OTHER_VALUES.matcher(path).matches()).values();
  }

  @Override
  public Set<String> inputs() {
    Set<String> inputs = new TreeSet<>(files.values());
    inputs.addAll(valuesInUse());
    return inputs;
  }

  @Override
  public List<Manifest> render(Renderer renderer) {
    return render(renderer, false);
  }

  /** Kustomize needs the {@code whole} output, since a patch fails if its object is missing. */
  List<Manifest> render(Renderer renderer, boolean whole) {
    if (!obstacles.isEmpty()) {
      throw obstacles.get(0);
    }
    String helm =
        renderer
            .program("helm")
            .orElseThrow(() -> new NotRenderable(file, 0, "helm is not on PATH; install it"));
    String chart = directory.isEmpty() ? "tree" : "tree/" + directory;
    Renderer.Job job = new Renderer.Job(file);
    List<List<String>> commands = new ArrayList<>();
    if (hasRemoteDependency && renderer.fetches()) {
      // Helm then packs the local dependencies too, from where they stand in the tree.
      Set.copyOf(files.values()).forEach(input -> job.put("tree/" + input, tree.read(input)));
      commands.add(List.of(helm, "dependency", "build", "./" + chart));
    } else {
      files.forEach((inChart, input) -> job.put(TreePaths.child(chart, inChart), tree.read(input)));
    }
    commands.add(template(helm, renderer.families(), job, "./" + chart));
    if (whole) {
      // Results are cached by the job's files.
      job.put("whole", new byte[0]);
    }
    try {
      return renderer.run(
          job, commands, output -> whole ? placed(output) : renderer.relevant(placed(output)));
    } catch (ManifestProblem e) {
      throw hasRemoteDependency && e.reason().contains("missing in charts/")
          ? new NotRenderable(
              file, 0, "has a remote dependency; commit it in charts/, or allow it with --fetch")
          : e;
    }
  }

  private List<String> template(
      String helm, Set<ApiFamily> families, Renderer.Job job, String chart) {
    // A schema may refer to URLs and to files, which helm would read.
    List<String> command =
        new ArrayList<>(List.of(helm, "template", "--skip-tests", "--skip-schema-validation"));
    command.add("--namespace=" + requireNonNullElse(install.namespace, NO_NAMESPACE));
    for (ApiFamily family : families) {
      for (String apiVersion : family.apiVersions()) {
        command.add("--api-versions=" + apiVersion);
        family.kinds().forEach(kind -> command.add("--api-versions=" + apiVersion + "/" + kind));
      }
    }
    for (int i = 0; i < install.values.size(); i++) {
      job.put("values-" + i + ".yaml", install.values.get(i).content.get());
      command.add("--values=values-" + i + ".yaml");
    }
    command.addAll(install.flags);
    command.addAll(List.of("--", install.release, chart));
    return command;
  }

  private void add(String inChart, String from) {
    for (String input : tree.filesUnder(from)) {
      files.put(TreePaths.child(inChart, TreePaths.below(input, from)), input);
    }
    for (String name : List.of(FILE, "requirements.yaml")) {
      String list = TreePaths.child(from, name);
      if (tree.exists(list)) {
        metadata(list)
            .path("dependencies")
            .forEach(dependency -> addDependency(inChart, list, dependency));
      }
    }
  }

  private void addDependency(String inChart, String list, JsonNode dependency) {
    String repository = dependency.path("repository").stringValue("");
    if (!repository.startsWith(LOCAL)) {
      hasRemoteDependency |= !repository.isEmpty();
      return;
    }
    String from =
        TreePaths.follow(TreePaths.parent(list), repository.substring(LOCAL.length())).orElse(null);
    if (from == null || !isIn(tree, from)) {
      throw new ManifestProblem(
          list,
          0,
          "depends on %s, which is no chart in the repository; correct the path"
              .formatted(repository));
    }
    dependencies.add(from);
    if (dependencies.size() > MAX_DEPENDENCIES) {
      throw new ManifestProblem(
          file,
          0,
          "has over %d local dependencies, or a circle of them; remove some"
              .formatted(MAX_DEPENDENCIES));
    }
    String charts = TreePaths.child(inChart, "charts");
    String name = dependency.path("name").stringValue("").replaceAll("[^A-Za-z0-9_-]", "-");
    String vendored = "\\Q" + charts + "/" + name + "\\E(-v?[0-9][^/]*\\.tgz|/Chart\\.yaml)";
    if (files.keySet().stream().noneMatch(Pattern.compile(vendored).asMatchPredicate())) {
      add(charts + "/" + name, from);
    }
  }

  private JsonNode metadata(String path) {
    return tree.documents(path).stream()
        .filter(JsonNode::isObject)
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** Helm names the template above each document. The line is the one that writes the kind. */
  private List<Manifest> placed(byte[] output) {
    NavigableMap<Integer, String> templates = new TreeMap<>(Map.of(0, file));
    List<String> lines = new String(output, UTF_8).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.startsWith(SOURCE)) {
        templates.put(i + 1, files.getOrDefault(line.substring(line.indexOf('/') + 1), file));
      }
    }
    Map<List<String>, Deque<Integer>> kindLines = new HashMap<>();
    List<Manifest> placed = new ArrayList<>();
    for (Manifest manifest : Renderer.objectsIn(output, file)) {
      String template = requireNonNull(templates.floorEntry(manifest.line())).getValue();
      String kind = manifest.kind();
      Deque<Integer> ahead =
          kindLines.computeIfAbsent(
              List.of(template, kind),
              unseen -> linesOf(kind, new String(tree.read(template), UTF_8)));
      // Extra objects of a kind come from a loop, so they share the last line.
      int line = ahead.size() > 1 ? ahead.pop() : requireNonNullElse(ahead.peek(), 1);
      placed.add(new Manifest(manifest.object(), template, line));
    }
    return placed;
  }

  /** An indented kind is not an object's, but that of an entry in a grant. */
  static Deque<Integer> linesOf(String kind, String template) {
    List<String> lines = template.lines().map(String::stripTrailing).toList();
    return IntStream.rangeClosed(1, lines.size())
        .filter(line -> lines.get(line - 1).equals("kind: " + kind))
        .boxed()
        .collect(toCollection(ArrayDeque::new));
  }
}
