package dev.grantline.gate.source;

import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.ChangedFile;
import dev.grantline.gate.tree.Tree;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Judges a changed file that gave no source anything to check. It is beside the point only if its
 * name or its content shows that: any other may feed a tool that the gate does not know.
 */
final class UnreadFiles {
  private static final Pattern FOR_PEOPLE =
      Pattern.compile(
          "(?i)(.*/)?(.*\\.(md|markdown|rst|adoc|txt|pdf|png|jpe?g|gif|svg|webp|ico|drawio)"
              + "|(readme|licen[cs]e|notice|codeowners|owners|maintainers|authors|changelog|dco)"
              + "|\\.git(ignore|keep)|\\.keep|\\.editorconfig)");

  private static final Pattern PROGRAM_OR_ITS_SETTINGS =
      Pattern.compile(
          "(?i)\\.(github|circleci|vscode|devcontainer)/.*|(.*/)?(.*\\.(go|mod|sum|java|kt|py|rb|rs|c|h|cpp|cs|js|jsx|ts|tsx|html|css|sql|sh|lock)"
              + "|makefile|dockerfile|\\.dockerignore|\\.gitlab-ci\\.yml|\\.pre-commit-config\\.yaml|\\.yamllint.*"
              + "|\\.?renovate(rc)?\\.json5?|package(-lock)?\\.json|tsconfig\\.json|pom\\.xml)");

  private UnreadFiles() {}

  static ChangedFile judge(Tree tree, String file, Set<ApiFamily> families) {
    Mentions text = Mentions.in(tree, file);
    if (FOR_PEOPLE.matcher(file).matches()) {
      return ChangedFile.unrelated(file, "is documentation, and no source reads it");
    }
    if (PROGRAM_OR_ITS_SETTINGS.matcher(file).matches()
        && !text.any(families)
        && !text.anyOf("kubectl", "helm", "kustomize", "argocd", "flux")) {
      return ChangedFile.unrelated(
          file, "belongs to a program, and names no checked API and no tool that deploys");
    }
    if (holdsOnlyOtherObjects(tree, file, families)) {
      return ChangedFile.unrelated(file, "holds only objects of other APIs");
    }
    return ChangedFile.notCovered(
        file,
        "no source that the gate understands reads this file; if it cannot change what is deployed, exclude it in "
            + Settings.FILE);
  }

  /** An object can carry another, as a ConfigMap or a policy that generates grants does. */
  private static boolean holdsOnlyOtherObjects(Tree tree, String file, Set<ApiFamily> families) {
    String[] checked =
        families.stream().map(family -> family.group() + "/v").toArray(String[]::new);
    try {
      return ManifestFiles.isManifest(TreePaths.name(file))
          && !Mentions.in(tree, file).anyOf(checked)
          && tree.documents(file).stream()
              .allMatch(
                  document -> {
                    Manifest object = new Manifest(document, file, 0);
                    return document.path("apiVersion").isString()
                        && document.has("metadata")
                        && !object.is(Kind.NAMESPACE)
                        && !Mentions.isOfArgoOrFlux(object)
                        && !Mentions.isOfAnotherDeployer(object);
                  });
    } catch (ManifestProblem unreadable) {
      return false;
    }
  }
}
