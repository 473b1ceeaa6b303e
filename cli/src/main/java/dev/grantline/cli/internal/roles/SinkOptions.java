package dev.grantline.cli.internal.roles;

import dev.grantline.kube.Cluster;
import dev.grantline.kube.Rbac;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.sink.Sink;
import dev.grantline.sink.WriteMode;
import dev.grantline.sink.internal.GrantExpirer;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that limit what a sink writes. */
final class SinkOptions {
  @Option(
      names = "--write",
      paramLabel = "none|status|all",
      description =
          "none only records and alerts. status, the default, is safe beside SolAr's controllers. all also creates and deletes ReleaseBindings and generated objects.")
  private WriteMode mode = WriteMode.STATUS;

  @Option(
      names = "--max-in-flight",
      paramLabel = "N",
      description =
          "The most writes that a cluster gets at a time. Below that, the sink follows its latency. Default: 64.")
  private int maxInFlight = Sink.DEFAULT_MAX_IN_FLIGHT;

  @Option(
      names = "--bind-role",
      paramLabel = "NAME",
      split = ",",
      description =
          "A ClusterRole that GrantTemplates may bind. Repeatable. Default: none, and no RoleBinding is touched.")
  private List<String> bindable = List.of();

  @Option(
      names = "--expire-grants",
      description =
          "Deletes each SolAr grant once the time in its annotation grantline.dev/expires-at has passed.")
  private boolean expiresGrants;

  /** The rights that expiry adds to those of the sink. */
  List<Rbac.Need> expiryNeeds() {
    return expiresGrants ? GrantExpirer.NEEDS : List.of();
  }

  void startExpiry(
      RoleRunner runner, Topics topics, List<Cluster> clusters, Set<ApiFamily> families) {
    if (expiresGrants && families.contains(ApiFamily.SOLAR)) {
      runner.startExpiry(topics, clusters, families);
    }
  }

  Sink.Settings settings() {
    if (expiresGrants && mode == WriteMode.NONE) {
      throw new Problem(
          "--expire-grants deletes grants, and --write none forbids that. Leave one of them out.");
    }
    if (maxInFlight < 1) {
      throw new Problem("--max-in-flight must be at least 1. To write nothing, use --write none.");
    }
    return new Sink.Settings(mode, maxInFlight, Set.copyOf(bindable));
  }
}
