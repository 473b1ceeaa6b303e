package dev.grantline.gate;

import static java.util.stream.Collectors.joining;

import dev.grantline.schemas.Kind;
import java.util.stream.Stream;

/** Manifests as people write them. A path is {@code namespace/name}, or a name alone. */
public final class Yaml {
  public static final String RELEASE = release("provider/app", "catalog/v1");
  public static final String GRANT =
      grant("catalog/releases", "ComponentVersion", "provider", "Release");
  public static final String ROLLOUTS =
      grant("user/rollouts", "Target", "provider", "Profile", "ReleaseBinding");

  private Yaml() {}

  public static String object(String kind, String path, String spec) {
    return "apiVersion: %s\nkind: %s\nmetadata: %s\nspec:\n%s"
        .formatted(Kind.API_VERSION, kind, reference(path), spec.indent(2));
  }

  public static String grant(String path, String to, String fromNamespace, String... from) {
    String entries =
        Stream.of(from)
            .map(
                kind ->
                    "- {group: %s, kind: %s, namespace: %s}\n"
                        .formatted(Kind.GROUP, kind, fromNamespace))
            .collect(joining());
    return object(
        "ReferenceGrant",
        path,
        "from:\n%sto:\n- {group: %s, kind: %s}".formatted(entries, Kind.GROUP, to));
  }

  public static String release(String path, String version) {
    return object("Release", path, "componentVersionRef: " + reference(version));
  }

  public static String flatRelease(String path) {
    return object(
        "Release", path, "componentVersionRef: {name: v1}\ncomponentVersionNamespace: catalog");
  }

  public static String target(String path, String stage) {
    return object("Target", path, "renderRegistryRef: {name: charts}")
        .replace("metadata: {", "metadata: {labels: {stage: " + stage + "}, ");
  }

  public static String profile(String path, String stage) {
    return object(
        "Profile",
        path,
        "releaseRef: {name: app}\ntargetSelector: {matchLabels: {stage: " + stage + "}}");
  }

  /** {@code source} is the inside of a flow mapping. */
  public static String application(String name, String cluster, String namespace, String source) {
    return """
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata: {name: %s}
        spec:
          destination: {name: %s, namespace: %s}
          source: {repoURL: "https://git.example/fleet.git", %s}
        """
        .formatted(name, cluster, namespace, source);
  }

  /** Registers a cluster with Argo CD, at {@code https://NAME.example}. */
  public static String clusterSecret(String name) {
    return """
        apiVersion: v1
        kind: Secret
        metadata: {name: %1$s, labels: {argocd.argoproj.io/secret-type: cluster, stage: prod}}
        stringData: {name: %1$s, server: "https://%1$s.example"}
        """
        .formatted(name);
  }

  /** An object of Flux or Argo CD, whose spec is the inside of a flow mapping. */
  public static String gitOps(String kind, String path, String spec) {
    String group =
        switch (kind) {
          case "Kustomization" -> "kustomize.toolkit.fluxcd.io/v1";
          case "HelmRelease" -> "helm.toolkit.fluxcd.io/v2";
          case "GitRepository" -> "source.toolkit.fluxcd.io/v1";
          default -> "argoproj.io/v1alpha1";
        };
    return "apiVersion: %s\nkind: %s\nmetadata: %s\nspec: {%s}\n"
        .formatted(group, kind, reference(path), spec);
  }

  public static String configMap(String path, String data) {
    return "apiVersion: v1\nkind: ConfigMap\nmetadata: %s\ndata: {%s}\n"
        .formatted(reference(path), data);
  }

  public static String documents(String... documents) {
    return String.join("---\n", documents);
  }

  private static String reference(String path) {
    int slash = path.indexOf('/');
    return slash < 0
        ? "{name: " + path + "}"
        : "{name: %s, namespace: %s}"
            .formatted(path.substring(slash + 1), path.substring(0, slash));
  }
}
