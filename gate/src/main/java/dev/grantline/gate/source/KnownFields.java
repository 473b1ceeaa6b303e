package dev.grantline.gate.source;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.grantline.gate.internal.JsonTrees;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import tools.jackson.databind.JsonNode;

/**
 * The fields of a spec that the gate understands: it either models them, or knows that they cannot
 * change which objects arrive. Any other field that is set is reported.
 *
 * @param understood paths with dots, which pass through lists. Each includes all that is below it
 * @param permissive understood fields that decide what the controller may do, and so are reported
 *     when a change alters them
 */
record KnownFields(Set<String> understood, Set<String> permissive) {
  private static final String SOURCE =
      """
      repoURL path targetRevision chart ref name plugin
      directory.recurse directory.include directory.exclude directory.jsonnet
      helm.valueFiles helm.ignoreMissingValueFiles helm.values helm.valuesObject helm.parameters
      helm.fileParameters helm.releaseName helm.namespace helm.kubeVersion helm.apiVersions
      helm.skipCrds helm.skipTests helm.skipSchemaValidation helm.passCredentials helm.version
      kustomize.namespace kustomize.namePrefix kustomize.nameSuffix kustomize.patches
      kustomize.components kustomize.ignoreMissingComponents kustomize.images kustomize.replicas
      kustomize.commonLabels kustomize.forceCommonLabels kustomize.labelWithoutSelector
      kustomize.labelIncludeTemplates kustomize.commonAnnotations kustomize.forceCommonAnnotations
      kustomize.commonAnnotationsEnvsubst
      """;

  static final KnownFields APPLICATION_SOURCE = of(SOURCE, "");

  static final KnownFields APPLICATION =
      of(
          """
          source sources destination.name destination.server destination.namespace info
          revisionHistoryLimit ignoreDifferences syncPolicy.retry syncPolicy.syncOptions
          syncPolicy.automated.selfHeal
          """,
          "project syncPolicy.automated.prune syncPolicy.automated.allowEmpty syncPolicy.automated.enabled");

  static final KnownFields APPLICATION_SET =
      of(
          "generators template templatePatch goTemplate goTemplateOptions applyNestedSelectors strategy",
          "");

  static final KnownFields FLUX_KUSTOMIZATION =
      of(
          """
          sourceRef path targetNamespace namePrefix nameSuffix patches components
          ignoreMissingComponents images commonMetadata postBuild.substitute postBuild.substituteFrom
          decryption interval retryInterval timeout wait force healthChecks healthCheckExprs
          buildMetadata
          """,
          "prune deletionPolicy serviceAccountName dependsOn");

  static final KnownFields HELM_RELEASE =
      of(
          """
          chartRef chart.metadata chart.spec.chart chart.spec.sourceRef chart.spec.version
          chart.spec.valuesFiles chart.spec.ignoreMissingValuesFiles chart.spec.reconcileStrategy
          chart.spec.interval chart.spec.verify releaseName targetNamespace values valuesFrom
          commonMetadata postRenderers.kustomize.patches postRenderers.kustomize.images interval
          timeout maxHistory persistentClient driftDetection test rollback uninstall waitStrategy
          healthCheckExprs install.createNamespace install.remediation install.strategy
          install.timeout install.crds install.disableWait install.disableWaitForJobs
          install.disableOpenAPIValidation install.disableSchemaValidation upgrade.remediation
          upgrade.strategy upgrade.timeout upgrade.crds upgrade.disableWait
          upgrade.disableWaitForJobs upgrade.disableOpenAPIValidation
          upgrade.disableSchemaValidation upgrade.cleanupOnFail upgrade.force
          """,
          "serviceAccountName storageNamespace dependsOn");

  static final KnownFields GIT_REPOSITORY =
      of(
          """
          url ref.branch ref.tag ref.commit ref.name ref.semver ignore interval timeout secretRef
          proxySecretRef provider serviceAccountName verify recurseSubmodules
          """,
          "");

  private static KnownFields of(String understood, String permissive) {
    Splitter words = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();
    return new KnownFields(
        ImmutableSet.copyOf(words.split(understood + " " + permissive)),
        ImmutableSet.copyOf(words.split(permissive)));
  }

  /** The fields that are set and not understood. */
  SortedSet<String> othersIn(JsonNode spec) {
    SortedSet<String> others = new TreeSet<>();
    collect("", spec, others);
    return others;
  }

  /** The permissive fields that differ between two versions of a spec. */
  List<String> changedBetween(JsonNode before, JsonNode after) {
    return permissive.stream()
        .filter(
            field -> {
              String pointer = "/" + field.replace('.', '/');
              return !before.at(pointer).equals(after.at(pointer));
            })
        .toList();
  }

  private void collect(String prefix, JsonNode node, Set<String> others) {
    if (node.isArray()) {
      node.forEach(item -> collect(prefix, item, others));
    }
    node.forEachEntry(
        (key, value) -> {
          String path = prefix + key;
          if (understood.stream().anyMatch(known -> known.startsWith(path + "."))) {
            collect(path + ".", value, others);
          } else if (!understood.contains(path) && JsonTrees.isSet(value)) {
            others.add(path);
          }
        });
  }
}
