package dev.grantline.cli.internal.options;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Splitter;
import dev.grantline.cli.internal.Invocation;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say which clusters to talk to. */
public final class KubeconfigOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: KUBECONFIG, ~/.kube/config, or the pod's credentials.")
  private @Nullable Path kubeconfig;

  @Option(
      names = "--cluster",
      paramLabel = "NAME[=CONTEXT]",
      split = ",",
      description =
          "A cluster's name in the log, and its context if that differs. Repeatable. Default: the current context.")
  private List<String> clusters = new ArrayList<>();

  @Option(
      names = "--all-contexts",
      description = "Every context of the kubeconfig, each under its own name.")
  private boolean allContexts;

  @Mixin private Invocation invocation;

  public Kubeconfig kubeconfig() {
    return new Kubeconfig(kubeconfig, invocation.environment());
  }

  public List<Cluster> resolve() {
    Kubeconfig config = kubeconfig();
    Map<String, Cluster> byName = new LinkedHashMap<>();
    for (String given : clusters) {
      List<String> parts =
          config.contexts().contains(given)
              ? List.of(given)
              : Splitter.on('=').limit(2).splitToList(given);
      add(byName, parts.get(0), config, parts.get(parts.size() - 1));
    }
    if (allContexts) {
      Set<String> named = byName.values().stream().map(Cluster::context).collect(toSet());
      config.contexts().stream()
          .filter(context -> !named.contains(context))
          .forEach(context -> add(byName, context, config, context));
    }
    if (byName.isEmpty()) {
      add(byName, config.currentContext(), config, config.currentContext());
    }
    if (config.isInCluster() && byName.size() > 1) {
      throw new Problem(
          "A pod's credentials reach one cluster. For several, mount a kubeconfig and name it with --kubeconfig.");
    }
    return List.copyOf(byName.values());
  }

  private static void add(
      Map<String, Cluster> byName, String name, Kubeconfig config, String context) {
    Cluster cluster = new Cluster(Names.requireCluster(name), config, context);
    config.require(context);
    Cluster other = byName.put(name, cluster);
    if (other != null && !other.equals(cluster)) {
      throw new Problem(
          "Two contexts are given the name %s. Give each cluster its own.".formatted(name));
    }
  }

  /** The names that {@code --cluster} gives, without their contexts. */
  public List<String> names() {
    return clusters.stream().map(given -> given.replaceFirst("=.*", "")).toList();
  }
}
