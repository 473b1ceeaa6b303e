package dev.grantline.gate.source;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The content of {@code .grantline.yaml}.
 *
 * @param cluster for sources that name none
 * @param namespace for objects whose source names none
 * @param spelling the one that clusters keep, unless their own entry says otherwise
 * @param repositories URLs under which Applications know this repository
 */
public record Settings(
    @Nullable String cluster,
    @Nullable String namespace,
    @Nullable Spelling spelling,
    Set<FindingType> block,
    Predicate<String> excluded,
    List<String> repositories,
    List<Destination> clusters,
    List<Entry> sources) {
  public static final String FILE = ".grantline.yaml";

  public static final Settings NONE =
      new Settings(null, null, null, Set.of(), path -> false, List.of(), List.of(), List.of());

  private static final List<String> KEYS =
      List.of(
          "cluster",
          "namespace",
          "spelling",
          "block",
          "exclude",
          "repositories",
          "clusters",
          "sources");

  /** One path that is deployed to one cluster. The release and the values are for a chart. */
  record Entry(
      String name,
      String path,
      @Nullable String cluster,
      @Nullable String namespace,
      @Nullable String release,
      List<String> values) {}

  /** Throws a {@link ManifestProblem}, even for an unknown key: a typo would switch a check off. */
  public static Settings of(Tree tree) {
    List<JsonNode> documents = documents(tree);
    if (documents.size() > 1) {
      throw problem("holds several documents; join them");
    }
    if (documents.isEmpty()) {
      return NONE;
    }
    Mapping top = new Mapping("", documents.get(0), KEYS);
    List<Predicate<String>> excluded =
        top.texts("exclude").stream()
            .map(glob -> CharMatcher.is('/').trimFrom(glob.replaceFirst("^\\./", "")))
            .flatMap(glob -> Stream.of(glob, glob + "/*"))
            .map(glob -> PathGlobs.matching(glob, new Place(FILE, 0)))
            .toList();
    return new Settings(
        top.text("cluster"),
        top.namespace(),
        top.spelling(),
        top.texts("block").stream().map(Settings::type).collect(toSet()),
        path -> excluded.stream().anyMatch(glob -> glob.test(path)),
        top.texts("repositories"),
        top.mappings("clusters", "name", "server", "labels", "spelling")
            .map(Settings::cluster)
            .toList(),
        top.mappings("sources", "path", "cluster", "clusters", "namespace", "release", "values")
            .flatMap(Settings::source)
            .toList());
  }

  /** What the file says, without its comments and layout. */
  public static List<JsonNode> documents(Tree tree) {
    return tree.exists(FILE) ? tree.documents(FILE) : List.of();
  }

  private static FindingType type(String name) {
    try {
      return FindingType.require(name);
    } catch (Problem e) {
      throw problem("block: " + e.getMessage());
    }
  }

  private static Destination cluster(Mapping cluster) {
    JsonNode labels = cluster.node.path("labels");
    if (labels.isArray()
        || labels.isString()
        || !labels.valueStream().allMatch(JsonNode::isString)) {
      throw problem(cluster.path + "labels must map keys to text; put the values in quotes");
    }
    return new Destination(
        cluster.required("name"),
        Destination.server(Strings.nullToEmpty(cluster.text("server"))),
        Destination.texts(labels),
        Map.of(),
        cluster.spelling());
  }

  private static Stream<Entry> source(Mapping source) {
    String path = inTree(source.required("path"));
    List<String> values = source.texts("values").stream().map(Settings::inTree).toList();
    String name = FILE + " " + source.path;
    Function<@Nullable String, Entry> entry =
        cluster ->
            new Entry(name, path, cluster, source.namespace(), source.text("release"), values);
    List<String> clusters =
        Stream.of("cluster", "clusters").flatMap(key -> source.texts(key).stream()).toList();
    return clusters.isEmpty() ? Stream.of(entry.apply(null)) : clusters.stream().map(entry);
  }

  private static String inTree(String path) {
    return TreePaths.follow("", path)
        .orElseThrow(
            () -> problem(path + " is outside the repository; write it relative to the root"));
  }

  private static ManifestProblem problem(String reason) {
    return new ManifestProblem(FILE, 0, reason);
  }

  private static final class Mapping {
    private final String path;
    private final JsonNode node;

    Mapping(String path, JsonNode node, List<String> known) {
      this.path = path;
      this.node = node;

      String remedy = "the keys are " + String.join(", ", known);
      if (!node.isObject()) {
        throw problem(
            "%s is not a mapping; %s"
                .formatted(path.isEmpty() ? "it" : path.substring(0, path.length() - 1), remedy));
      }
      for (String key : node.propertyNames()) {
        if (!known.contains(key)) {
          throw problem("%s%s is unknown; %s".formatted(path, key, remedy));
        }
      }
    }

    @Nullable String text(String key) {
      return node.hasNonNull(key) ? asText(key, node.path(key)) : null;
    }

    String required(String key) {
      String text = text(key);
      if (text == null) {
        throw problem(path + key + " is missing; add it");
      }
      return text;
    }

    @Nullable String namespace() {
      String namespace = text("namespace");
      if (namespace != null && !Names.isNamespace(namespace)) {
        throw problem(Admission.notANamespace(namespace));
      }
      return namespace;
    }

    @Nullable Spelling spelling() {
      String spelling = text("spelling");
      if (spelling != null && !Set.of("flat", "nested").contains(spelling)) {
        throw problem(path + "spelling is unknown; write flat or nested");
      }
      return spelling == null ? null : Spelling.valueOf(Ascii.toUpperCase(spelling));
    }

    List<String> texts(String key) {
      return items(key).stream().map(item -> asText(key, item)).toList();
    }

    Stream<Mapping> mappings(String key, String... keys) {
      List<JsonNode> items = items(key);
      return IntStream.range(0, items.size())
          .mapToObj(i -> new Mapping("%s[%d].".formatted(key, i), items.get(i), List.of(keys)));
    }

    /** One value stands for a list of one. */
    private List<JsonNode> items(String key) {
      JsonNode value = node.path(key);
      return value.isArray()
          ? value.valueStream().toList()
          : node.hasNonNull(key) ? List.of(value) : List.of();
    }

    private String asText(String key, JsonNode value) {
      if (!value.isString() || value.stringValue().isEmpty()) {
        throw problem(path + key + " must be text; put it in quotes");
      }
      return value.stringValue();
    }
  }
}
