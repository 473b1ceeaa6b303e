package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.gate.render.Chart;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An Application's options for helm and kustomize, as Argo CD hands them to those tools. */
final class ArgoRenderOptions {
  private static final Pattern BUILD_VARIABLE =
      Pattern.compile("\\$(ARGOCD_APP_NAME(SPACE)?\\b|\\{ARGOCD_APP_NAME(SPACE)?})");

  private ArgoRenderOptions() {}

  /** The namespace is that of the destination. */
  static List<String> helmFlags(JsonNode helm, String application, @Nullable String namespace) {
    List<String> flags = new ArrayList<>();
    String destination = requireNonNullElse(namespace, Chart.NO_NAMESPACE);
    for (JsonNode parameter : helm.path("parameters")) {
      Matcher variables = BUILD_VARIABLE.matcher(parameter.path("value").asString(""));
      String value =
          variables.replaceAll(
              found ->
                  Matcher.quoteReplacement(
                      found.group().contains("SPACE") ? destination : application));
      boolean isList = value.startsWith("{") && value.endsWith("}");
      String escaped = isList ? value : value.replaceAll("(?<!\\\\),", "\\\\,");
      String flag = parameter.path("forceString").asBoolean(false) ? "--set-string" : "--set";
      flags.add(flag + "=" + parameter.path("name").asString("") + "=" + escaped);
    }
    helm.path("apiVersions")
        .forEach(version -> flags.add("--api-versions=" + version.asString("")));
    if (helm.hasNonNull("kubeVersion")) {
      flags.add("--kube-version=" + helm.path("kubeVersion").asString(""));
    }
    return flags;
  }

  static void editKustomization(ObjectNode settings, JsonNode options) {
    for (String key : List.of("namespace", "namePrefix", "nameSuffix")) {
      String text = options.path(key).stringValue("");
      if (!text.isEmpty()) {
        settings.put(key, text);
      }
    }
    Stream.of("patches", "components")
        .forEach(key -> options.path(key).forEach(item -> append(settings, key, item)));
    if (!options.path("commonLabels").isEmpty()) {
      boolean inSelectors = !options.path("labelWithoutSelector").asBoolean(false);
      ObjectNode labels = settings.objectNode().put("includeSelectors", inSelectors);
      append(settings, "labels", labels.set("pairs", options.path("commonLabels")));
    }
  }

  private static void append(ObjectNode settings, String key, JsonNode item) {
    (settings.get(key) instanceof ArrayNode list ? list : settings.putArray(key)).add(item);
  }
}
