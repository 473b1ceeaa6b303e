package dev.grantline.gate.source;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.kube.manifest.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The variables that Argo CD fills into the names of values files, parameters and labels. */
record ArgoBuildEnvironment(Manifest application, JsonNode source, String namespace) {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\w+|\\$)|\\{(\\w+)})");

  /** The same on both sides, so that a new commit alone changes nothing. */
  private static final String ANY_COMMIT = "a".repeat(40);

  String fill(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    value(requireNonNullElse(found.group(1), found.group(2)))));
  }

  private String value(String name) {
    return switch (name) {
      case "$" -> "$";
      case "ARGOCD_APP_NAME" -> application.name();
      case "ARGOCD_APP_NAMESPACE" -> namespace;
      case "ARGOCD_APP_PROJECT_NAME" -> application.object().at("/spec/project").asString("");
      case "ARGOCD_APP_SOURCE_PATH" -> source.path("path").asString("");
      case "ARGOCD_APP_SOURCE_REPO_URL" -> source.path("repoURL").asString("");
      case "ARGOCD_APP_SOURCE_TARGET_REVISION" -> source.path("targetRevision").asString("");
      case "ARGOCD_APP_REVISION" -> ANY_COMMIT;
      case "ARGOCD_APP_REVISION_SHORT" -> ANY_COMMIT.substring(0, 7);
      case "ARGOCD_APP_REVISION_SHORT_8" -> ANY_COMMIT.substring(0, 8);
      default -> "";
    };
  }
}
