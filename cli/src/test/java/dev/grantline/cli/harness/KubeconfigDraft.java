package dev.grantline.cli.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A kubeconfig that is yet to be written. Its first context is the current one. */
public final class KubeconfigDraft {
  private final List<String> names = new ArrayList<>();
  private final List<String> clusters = new ArrayList<>();
  private final List<String> users = new ArrayList<>();

  /** The cluster and the user are YAML in flow style. */
  public KubeconfigDraft add(String name, String cluster, String user) {
    names.add(name);
    clusters.add("{name: '%s', cluster: %s}".formatted(name, cluster));
    users.add("{name: '%s', user: %s}".formatted(name, user));
    return this;
  }

  public KubeconfigDraft add(String name, FaultProxy proxy, String token) {
    return add(name, proxy.cluster(), "{token: '%s'}".formatted(token));
  }

  public Path writeFor(Installation grantline) {
    List<String> contexts =
        names.stream()
            .map(name -> "{name: '%1$s', context: {cluster: '%1$s', user: '%1$s'}}".formatted(name))
            .toList();
    return grantline.file(
        "kubeconfig",
        "current-context: '%s'%ncontexts: %s%nclusters: %s%nusers: %s%n"
            .formatted(names.get(0), contexts, clusters, users));
  }
}
