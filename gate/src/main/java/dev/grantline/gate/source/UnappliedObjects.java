package dev.grantline.gate.source;

import com.google.common.base.Ascii;
import dev.grantline.gate.render.Mentions;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.manifest.Manifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes out what a marker or an annotation keeps Argo CD, Flux or helm from applying. */
final class UnappliedObjects {
  private static final String SKIP_FILE = "+argocd:skip-file-rendering";

  /** An object with one of these hooks is made at every sync. Any other hook never makes it. */
  private static final Pattern MADE_AT_SYNC =
      Pattern.compile(".*\\b((Pre|Post)?Sync|(pre|post)-(install|upgrade)|crd-install)\\b.*");

  private static final Pattern DELETED_AGAIN =
      Pattern.compile(".*\\b(HookSucceeded|hook-succeeded)\\b.*");

  private UnappliedObjects() {}

  /** The report is told of each object, since a cluster that already has one may keep it. */
  static Reading without(Reading reading, Tree tree, Consumer<NotCovered> report) {
    if (!reading.rendered() && Mentions.in(tree, reading.key().path()).anyOf(SKIP_FILE)) {
      if (!reading.manifests().isEmpty()) {
        report.accept(
            new NotCovered(
                new Place(reading.key().path(), 0),
                "holds the marker %s, so its objects count as absent".formatted(SKIP_FILE)));
      }
      return new Reading(reading.key(), reading.namespace(), List.of(), false, null);
    }
    return reading.keeping(
        manifest -> {
          Optional<String> annotation = annotationAgainst(manifest);
          if (annotation.isPresent() && !Set.of("ConfigMap", "Secret").contains(manifest.kind())) {
            report.accept(
                new NotCovered(
                    Place.of(manifest),
                    "%s %s counts as absent, because %s keeps it from being applied as written"
                        .formatted(manifest.kind(), manifest.name(), annotation.get())));
          }
          return annotation.isEmpty();
        });
  }

  private static Optional<String> annotationAgainst(Manifest manifest) {
    Map<String, String> annotations =
        Destination.texts(manifest.object().at("/metadata/annotations"));
    String hook =
        annotations.containsKey("argocd.argoproj.io/hook")
            ? "argocd.argoproj.io/hook"
            : "helm.sh/hook";
    if (annotations.containsKey(hook)
        && (!MADE_AT_SYNC.matcher(annotations.get(hook)).matches()
            || DELETED_AGAIN
                .matcher(annotations.getOrDefault(hook + "-delete-policy", ""))
                .matches())) {
      return Optional.of(hook);
    }
    return Stream.of("kustomize.toolkit.fluxcd.io/reconcile", "kustomize.toolkit.fluxcd.io/ssa")
        .filter(
            key ->
                Set.of("disabled", "ignore")
                    .contains(
                        Ascii.toLowerCase(
                            annotations.getOrDefault(
                                key,
                                manifest.object().at("/metadata/labels").path(key).asString("")))))
        .findFirst();
  }
}
