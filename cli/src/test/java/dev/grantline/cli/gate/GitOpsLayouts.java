package dev.grantline.cli.gate;

import static dev.grantline.gate.Yaml.application;
import static dev.grantline.gate.Yaml.configMap;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.gitOps;
import static dev.grantline.gate.Yaml.grant;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Ways to deploy a grant that admits one namespace. Each is a function from that namespace to the
 * files of a repository, so a test knows which change revokes without asking the gate.
 */
final class GitOpsLayouts {
  private static final String FLUX_SOURCE =
      "sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}";
  private static final String CHART = "chart: {spec: {chart: ./chart, " + FLUX_SOURCE + "%s}}, ";
  private static final String REPOSITORY = "repoURL: 'https://git.example/fleet.git'";
  private static final String PATCH =
      "[{target: {kind: ReferenceGrant}, patch: '- {op: replace, path: /spec/from/0/namespace, value: %s}'}]";

  /**
   * One layout.
   *
   * @param understood false if the gate can only say that it does not cover the change
   */
  record Layout(String name, boolean understood, Function<String, Map<String, String>> files) {
    @Override
    public String toString() {
      return name;
    }
  }

  static final List<Layout> ARGO =
      List.of(
          new Layout(
              "values by a pattern",
              true,
              who ->
                  chart(
                      "apps/grants.yaml",
                      argo("path: chart, helm: {valueFiles: ['/env/**/*.yaml']}"),
                      "env/a.yaml",
                      "consumer: nobody",
                      "env/site/b.yaml",
                      "consumer: " + who)),
          new Layout(
              "values by a variable",
              true,
              who ->
                  chart(
                      "apps/grants.yaml",
                      argo("path: chart, helm: {valueFiles: ['../env/$ARGOCD_APP_NAME.yaml']}"),
                      "env/grants.yaml",
                      "consumer: " + who)),
          new Layout(
              "an override file",
              true,
              who ->
                  chart(
                      "apps/grants.yaml", argo("path: chart"),
                      "chart/.argocd-source.yaml",
                          "helm: {parameters: [{name: consumer, value: %s}]}".formatted(who))),
          new Layout(
              "a directory block that sets nothing",
              true,
              who ->
                  Map.of(
                      "apps/grants.yaml",
                          argo("path: grants, directory: {recurse: false, jsonnet: {}}"),
                      "grants/grant.yaml", grantTo("nobody"),
                      "grants/kustomization.yaml",
                          "resources: [grant.yaml]\npatches: " + PATCH.formatted(who))),
          new Layout(
              "an inflated chart that a patch needs whole",
              true,
              who ->
                  chart(
                      "apps/grants.yaml", argo("path: grants"),
                      "grants/kustomization.yaml",
                          "resources: [base]\npatches: [{patch: '{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {type: NodePort}}'}]",
                      "grants/base/kustomization.yaml",
                          "helmGlobals: {chartHome: ../..}\nhelmCharts: [{name: chart, valuesInline: {consumer: %s}}]"
                              .formatted(who))),
          new Layout(
              "a file outside a kustomization, which argocd-cm allows",
              true,
              who ->
                  Map.of(
                      "apps/grants.yaml", argo("path: grants"),
                      "argocd.yaml",
                          configMap(
                              "argocd/argocd-cm",
                              "kustomize.buildOptions: --load-restrictor LoadRestrictionsNone"),
                      "grants/kustomization.yaml", "resources: [../shared/grant.yaml]",
                      "shared/grant.yaml", grantTo(who))),
          new Layout(
              "a parent that deploys itself",
              true,
              who ->
                  Map.of(
                      "apps/kustomization.yaml", "resources: [grants.yaml, root.yaml]",
                      "apps/root.yaml", application("root", "hub", "argocd", "path: apps"),
                      "apps/grants.yaml", argo("path: grants"),
                      "grants/grant.yaml", grantTo(who))),
          new Layout(
              "a generator's file",
              true,
              who ->
                  chart(
                      "apps/grants.yaml",
                          gitOps(
                              "ApplicationSet",
                              "grants",
                              "generators: [git: {%1$s, files: [path: 'sites/*.json']}], template: {metadata: {name: grants}, spec: {destination: {name: hub}, source: {%1$s, path: chart, helm: {values: 'consumer: {{who}}'}}}}"
                                  .formatted(REPOSITORY)),
                      "sites/hub.json", "{\"who\": \"%s\"}".formatted(who))),
          new Layout(
              "Jsonnet",
              false,
              who ->
                  Map.of(
                      "apps/grants.yaml", argo("path: grants"),
                      "grants/main.jsonnet", "import '../lib/grant.libsonnet'",
                      "lib/grant.libsonnet", "{who: '%s'}".formatted(who))));

  static final List<Layout> FLUX =
      List.of(
          new Layout(
              "a Kustomization's patch",
              true,
              who ->
                  Map.of(
                      "clusters/hub/grants.yaml",
                          flux("targetNamespace: catalog, patches: " + PATCH.formatted(who)),
                      "grants/deep/grant.yaml",
                          grantTo("nobody").replace(", namespace: catalog", ""))),
          new Layout(
              "a Kustomization's component",
              true,
              who ->
                  Map.of(
                      "clusters/hub/grants.yaml",
                      flux("components: [../parts]"),
                      "grants/kustomization.yaml",
                      "resources: [../shared.yaml]",
                      "shared.yaml",
                      grantTo("nobody"),
                      "parts/kustomization.yaml",
                      "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: "
                          + PATCH.formatted(who))),
          new Layout(
              "a variable from a bootstrapped cluster's ConfigMap",
              true,
              who ->
                  Map.of(
                      "clusters/hub/flux-system/kustomization.yaml", "resources: [gotk-sync.yaml]",
                      "clusters/hub/flux-system/gotk-sync.yaml",
                          documents(
                              gitOps(
                                  "GitRepository",
                                  "flux-system/flux-system",
                                  "url: 'https://git.example/fleet.git', ref: {branch: main}"),
                              gitOps(
                                  "Kustomization",
                                  "flux-system/flux-system",
                                  "path: ./clusters/hub, " + FLUX_SOURCE)),
                      "clusters/hub/grants.yaml",
                          flux("postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}"),
                      "clusters/hub/vars.yaml", configMap("flux-system/vars", "who: " + who),
                      "grants/grant.yaml", grantTo("'${who:=nobody}'"))),
          new Layout(
              "an ignored file",
              true,
              who ->
                  Map.of(
                      "clusters/hub/grants.yaml", flux(""),
                      ".sourceignore", "/grants/*\n!%s.yaml\n".formatted(who),
                      "grants/provider.yaml", grantTo("provider"),
                      "grants/other.yaml", grantTo("other"))),
          new Layout(
              "a HelmRelease that an overlay patches",
              true,
              who ->
                  chart(
                      "clusters/hub/grants.yaml", flux(""),
                      "base/release.yaml", helmRelease("", "values: {consumer: nobody}"),
                      "base/kustomization.yaml", "resources: [release.yaml]",
                      "grants/kustomization.yaml",
                          "resources: [../base]\npatches: [path: values.yaml]",
                      "grants/values.yaml",
                          gitOps(
                              "HelmRelease",
                              "catalog/grants",
                              "values: {consumer: %s}".formatted(who)))),
          new Layout(
              "a HelmRelease's generated ConfigMap",
              true,
              who ->
                  chart(
                      "clusters/hub/grants.yaml",
                      flux(""),
                      "grants/release.yaml",
                      helmRelease("", "valuesFrom: [{kind: ConfigMap, name: values}]"),
                      "grants/kustomization.yaml",
                      "namespace: catalog\nresources: [release.yaml]\nconfigMapGenerator: [{name: values, files: [values.yaml], options: {disableNameSuffixHash: true}}]",
                      "grants/values.yaml",
                      "consumer: " + who)),
          new Layout(
              "a HelmRelease's values file",
              true,
              who ->
                  chart(
                      "clusters/hub/grants.yaml",
                      helmRelease(", valuesFiles: [env/hub.yaml]", ""),
                      "env/hub.yaml",
                      "consumer: " + who)),
          new Layout(
              "a post-renderer",
              true,
              who ->
                  chart(
                      "clusters/hub/grants.yaml",
                      helmRelease(
                          "",
                          "postRenderers: [kustomize: {patches: %s}]"
                              .formatted(PATCH.formatted(who))))),
          new Layout(
              "a variable in a Secret that is not here",
              false,
              who ->
                  Map.of(
                      "clusters/hub/grants.yaml",
                          flux("postBuild: {substituteFrom: [{kind: Secret, name: vars}]}"),
                      "grants/grant.yaml", grantTo("nobody"),
                      "grants/kustomization.yaml",
                          "resources: [grant.yaml]\npatches: "
                              + PATCH.formatted("\"${" + who + "}\""))),
          new Layout(
              "a chart from elsewhere that an overlay patches",
              false,
              who ->
                  Map.of(
                      "clusters/hub/grants.yaml", flux(""),
                      "grants/release.yaml",
                          helmRelease("", "").replace("GitRepository", "HelmRepository"),
                      "grants/kustomization.yaml",
                          "resources: [release.yaml]\npatches: [path: values.yaml]",
                      "grants/values.yaml",
                          gitOps(
                              "HelmRelease",
                              "catalog/grants",
                              "values: {consumer: %s}".formatted(who)))));

  private GitOpsLayouts() {}

  static String grantTo(String namespace) {
    return grant("catalog/releases", "ComponentVersion", namespace, "Release");
  }

  static String flux(String options) {
    return gitOps(
        "Kustomization", "flux-system/grants", "path: ./grants, " + FLUX_SOURCE + ", " + options);
  }

  private static String helmRelease(String chartOptions, String options) {
    return gitOps("HelmRelease", "catalog/grants", CHART.formatted(chartOptions) + options);
  }

  private static String argo(String source) {
    return application("grants", "hub", "catalog", source);
  }

  /** A chart that repeats a label, as helm allows, and some more files with their content. */
  private static Map<String, String> chart(String... more) {
    Map<String, String> files = new TreeMap<>();
    files.put("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n");
    files.put("chart/values.yaml", "consumer: nobody\n");
    files.put("chart/templates/grant.yaml", grantTo("{{ .Values.consumer }}"));
    files.put(
        "chart/templates/web.yaml",
        "apiVersion: v1\nkind: Service\nmetadata: {name: web, labels: {a: b, a: b}}\n");
    for (int i = 0; i < more.length; i += 2) {
      files.put(more[i], more[i + 1]);
    }
    return files;
  }
}
