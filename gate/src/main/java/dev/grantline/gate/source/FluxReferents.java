package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Finds the GitRepositories, HelmCharts, ConfigMaps and Secrets that Flux's objects refer to. */
final class FluxReferents {
  private static final Set<String> KINDS =
      Set.of("GitRepository", "HelmChart", "ConfigMap", "Secret");

  private final ListMultimap<List<String>, FoundObject> deployed = ArrayListMultimap.create();
  private final Supplier<ListMultimap<List<String>, FoundObject>> written;

  /**
   * {@code inFiles} gives the objects as their files have them, for those that no source deploys.
   */
  FluxReferents(Supplier<Stream<FoundObject>> inFiles) {
    written =
        Suppliers.memoize(() -> Multimaps.index(inFiles.get().iterator(), FluxReferents::key));
  }

  void add(FoundObject object) {
    if (KINDS.contains(object.manifest().kind())) {
      deployed.put(key(object), object);
    }
  }

  /** Whether a source that was read so far deploys the object of a reference. */
  boolean isDeployed(FoundObject referrer, JsonNode reference) {
    return among(deployed, referrer, reference).isPresent();
  }

  /** Empty if the repository has no such object, or several that differ. */
  Optional<FoundObject> find(FoundObject referrer, JsonNode reference) {
    return among(deployed, referrer, reference).or(() -> among(written.get(), referrer, reference));
  }

  /** The entries of a ConfigMap or a Secret. Empty if they are encrypted. */
  static Optional<Map<String, String>> dataOf(FoundObject holder) {
    JsonNode object = holder.manifest().object();
    if (object.has("sops")) {
      return Optional.empty();
    }
    Map<String, String> data = Destination.texts(object.path("data"));
    if (holder.manifest().kind().equals("Secret")) {
      try {
        data.replaceAll(
            (key, encoded) -> new String(Base64.getMimeDecoder().decode(encoded), UTF_8));
      } catch (IllegalArgumentException encrypted) {
        return Optional.empty();
      }
      data.putAll(Destination.texts(object.path("stringData")));
    }
    return Optional.of(data);
  }

  private static Optional<FoundObject> among(
      ListMultimap<List<String>, FoundObject> objects, FoundObject referrer, JsonNode reference) {
    String namespace = reference.path("namespace").asString(referrer.namespace());
    List<FoundObject> named =
        objects
            .get(List.of(reference.path("kind").asString(""), reference.path("name").asString("")))
            .stream()
            .filter(object -> mayBeSame(object.namespace(), namespace))
            .filter(object -> mayBeSame(object.cluster(), referrer.cluster()))
            .toList();
    return only(named.stream().filter(object -> object.cluster().equals(referrer.cluster())))
        .or(
            () ->
                only(named.stream().filter(object -> object.overlay().equals(referrer.overlay()))))
        .or(() -> only(named.stream()));
  }

  private static Optional<FoundObject> only(Stream<FoundObject> candidates) {
    List<FoundObject> all = candidates.toList();
    return all.stream().map(FluxReferents::content).distinct().count() == 1
        ? Optional.of(all.get(0))
        : Optional.empty();
  }

  /** All but its metadata. */
  static JsonNode content(FoundObject object) {
    ObjectNode content = JsonNodeFactory.instance.objectNode();
    object.manifest().object().forEachEntry(content::set);
    return content.without("metadata");
  }

  private static boolean mayBeSame(String one, String other) {
    return one.isEmpty() || other.isEmpty() || one.equals(other);
  }

  private static List<String> key(FoundObject object) {
    return List.of(object.manifest().kind(), object.manifest().name());
  }
}
