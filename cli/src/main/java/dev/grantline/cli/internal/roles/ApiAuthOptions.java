package dev.grantline.cli.internal.roles;

import dev.grantline.audit.api.AuditApi;
import dev.grantline.audit.signin.SignIn;
import dev.grantline.cli.internal.options.KubeconfigOptions;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.internal.ClusterAccessCheck;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that say who may use the API. */
final class ApiAuthOptions {
  enum Mode {
    NONE,
    KUBERNETES
  }

  @Option(
      names = "--auth",
      paramLabel = "none|kubernetes",
      description =
          "Who may use the API: anyone on this machine, or whoever a cluster vouches for. Default: none.")
  private Mode mode = Mode.NONE;

  @Option(
      names = "--auditor-cluster",
      paramLabel = "NAME",
      split = ",",
      description =
          "A cluster whose auditors see the whole fleet. Repeatable. Default: the only cluster, or none of several.")
  private List<String> auditorClusters = new ArrayList<>();

  /** Without sign-in no kubeconfig is needed, so none is read. */
  AuditApi api(KubeconfigOptions kubeconfig, Set<ApiFamily> families) {
    if (mode == Mode.NONE) {
      return new AuditApi(null);
    }
    List<Cluster> clusters = kubeconfig.resolve();
    SignIn signIn = new SignIn(clusters, auditorClusters, families);
    ClusterAccessCheck.requireAny(clusters, SignIn.NEEDS);
    return new AuditApi(signIn);
  }
}
