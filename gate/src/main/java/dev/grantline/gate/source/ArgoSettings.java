package dev.grantline.gate.source;

import dev.grantline.gate.render.Kustomization;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * What the repository says of the ConfigMap {@code argocd-cm}. It is usually a patch or a chart's
 * values, so the files are searched for its keys, and nothing is rendered.
 */
final class ArgoSettings {
  private static final String NAME = "argocd-cm";
  private static final String BUILD_OPTIONS = "kustomize.buildOptions";
  private static final Pattern MODELLED_OPTION =
      Pattern.compile("--enable-helm(=true)?|--load[-_]restrictor[= ]\\s*\\w+");
  private static final List<String> SWITCHES = List.of("kustomize.enable", "helm.enable");

  private final Set<String> files = new TreeSet<>();
  private final List<NotCovered> caveats = new ArrayList<>();
  private String buildOptions = "";

  ArgoSettings(Tree tree, List<String> candidates, Set<ApiFamily> families) {
    for (String file : candidates) {
      try {
        tree.documents(file).forEach(document -> read(file, document, families));
      } catch (ManifestProblem template) {
        if (Mentions.in(tree, file).anyOf(BUILD_OPTIONS)) {
          caveat(file, "is in a file that cannot be read as it stands");
        }
      }
    }
  }

  static boolean mayBeIn(Mentions file) {
    return file.anyOf(NAME, BUILD_OPTIONS);
  }

  Set<String> files() {
    return files;
  }

  List<NotCovered> caveats() {
    return caveats;
  }

  /** If the repository does not hold the settings, whoever commits helmCharts has enabled them. */
  Kustomization applyTo(Kustomization kustomization) {
    return kustomization.allowing(
        buildOptions.matches("(?is).*--load[-_]restrictor[= ]\\s*(LoadRestrictions)?None.*"),
        files.isEmpty() || buildOptions.contains("--enable-helm"));
  }

  private void read(String file, JsonNode document, Set<ApiFamily> families) {
    List<JsonNode> holders = new ArrayList<>(document.findParents(BUILD_OPTIONS));
    if (document.path("kind").asString("").equals("ConfigMap")
        && document.at("/metadata/name").asString("").equals(NAME)) {
      holders.add(document.path("data"));
    }
    for (JsonNode data : holders) {
      files.add(file);
      String options = data.path(BUILD_OPTIONS).asString("");
      buildOptions += " " + options;
      String others = MODELLED_OPTION.matcher(options).replaceAll("").strip();
      if (!others.isEmpty()) {
        caveat(file, "has build options that the gate does not pass: " + others);
      }
      SWITCHES.stream()
          .filter(key -> data.path(key).asString("").equals("false"))
          .forEach(
              key -> caveat(file, "turns %s off, which the gate does not model".formatted(key)));
      String excluded = data.path("resource.exclusions").asString("");
      if (data.hasNonNull("resource.inclusions")
          || excluded.contains("*")
          || families.stream().map(ApiFamily::group).anyMatch(excluded::contains)) {
        caveat(file, "may keep Argo CD from applying some kinds, which the gate does not model");
      }
    }
  }

  private void caveat(String file, String predicate) {
    caveats.add(new NotCovered(new Place(file, 0), NAME + " " + predicate));
  }
}
