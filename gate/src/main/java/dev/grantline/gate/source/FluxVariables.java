package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.grantline.gate.internal.JsonTrees;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Substitutes the variables of a Flux Kustomization's {@code postBuild} in the objects that it
 * builds.
 *
 * @param complete false if a ConfigMap or a Secret that holds more of them could not be read
 */
record FluxVariables(Map<String, String> values, boolean complete) {
  private static final Pattern VARIABLE = Pattern.compile("\\$\\$(?=\\{)|\\$\\{(\\w++)([^}]*+)}");
  private static final Pattern DEFAULT = Pattern.compile("(?s)(?::?=|:-)(.*)");

  /** A variable that cannot be worked out stays as written, and {@code unknown} is told of it. */
  Manifest fill(Manifest manifest, Consumer<String> unknown) {
    JsonNode object = manifest.object();
    boolean disabled =
        Stream.of("labels", "annotations")
            .map(
                field ->
                    object
                        .path("metadata")
                        .path(field)
                        .path("kustomize.toolkit.fluxcd.io/substitute"))
            .anyMatch(value -> value.asString("").equals("disabled"));
    if (disabled || (complete && values.isEmpty())) {
      return manifest;
    }
    JsonNode filled =
        JsonTrees.mapTexts(
            object, key -> fill(key, unknown), text -> typed(text, fill(text, unknown)));
    return new Manifest(filled, manifest.file(), manifest.line());
  }

  private String fill(String text, Consumer<String> unknown) {
    return VARIABLE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, unknown)));
  }

  private String valueOf(MatchResult found, Consumer<String> unknown) {
    if (found.group(1) == null) {
      return "$";
    }
    String value = values.get(found.group(1));
    Matcher fallback = DEFAULT.matcher(found.group(2));
    if ((value == null && !complete) || !(found.group(2).isEmpty() || fallback.matches())) {
      unknown.accept(found.group(1));
      return found.group();
    }
    return Strings.isNullOrEmpty(value) && fallback.matches()
        ? fallback.group(1)
        : Strings.nullToEmpty(value);
  }

  /** Flux substitutes in YAML, so a value that starts with a variable is parsed again. */
  private static JsonNode typed(String written, String filled) {
    JsonNode text = JsonNodeFactory.instance.stringNode(filled);
    if (!written.startsWith("${") || written.equals(filled) || filled.contains("\n")) {
      return text;
    }
    try {
      byte[] yaml = ("value: " + filled).getBytes(UTF_8);
      return Manifests.documents("", new ByteArrayInputStream(yaml)).get(0).path("value");
    } catch (ManifestProblem noYaml) {
      return text;
    }
  }
}
