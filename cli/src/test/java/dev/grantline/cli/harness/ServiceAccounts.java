package dev.grantline.cli.harness;

import dev.grantline.cli.local.LocalCluster;
import dev.grantline.kube.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Service accounts with the documented rights and no others. */
final class ServiceAccounts {
  /** The one role that is bound in a single namespace, which is that of the Leases. */
  private static final String LEAD = "grantline-lead";

  private ServiceAccounts() {}

  static String token(LocalCluster cluster, Api api, String namespace, List<String> roles)
      throws IOException, InterruptedException {
    cluster.apply(Files.newInputStream(Installation.ROOT.resolve("deploy/rbac.yaml")));
    String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
    api.send("POST", accounts, ObjectDraft.parse("{metadata: {name: 'grantline'}}"));
    for (String role : roles) {
      String binding =
          """
          {metadata: {name: '%1$s-%2$s'},
           roleRef: {kind: 'ClusterRole', name: '%2$s'},
           subjects: [{kind: 'ServiceAccount', namespace: '%1$s', name: 'grantline'}]}
          """
              .formatted(namespace, role);
      String scope = role.equals(LEAD) ? "namespaces/default/rolebindings" : "clusterrolebindings";
      api.send("POST", "/apis/rbac.authorization.k8s.io/v1/" + scope, ObjectDraft.parse(binding));
    }
    return api.call("POST", accounts + "/grantline/token", ObjectDraft.parse("{spec: {}}"))
        .at("/status/token")
        .asString();
  }

  static Path kubeconfig(LocalCluster cluster, String token) throws IOException {
    return Files.writeString(
        Files.createTempFile(cluster.kubeconfig().getParent(), "account", ".kubeconfig"),
        Files.readString(cluster.kubeconfig()).replaceFirst("token: .*", "token: " + token));
  }
}
