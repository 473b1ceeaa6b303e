package dev.grantline.cli.local;

import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.api.model.APIResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinitionSpec;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A real etcd and kube-apiserver, with RBAC and without controllers: nothing collects garbage or
 * finishes deleting a namespace. A directory that is used again keeps its objects.
 */
public final class LocalCluster implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  private final KubernetesBinaries binaries;
  private final LocalClusterFiles files;
  private final int port;
  private final List<String> apiServerFlags;
  private final String etcdUrl = "http://" + Loopback.address(Loopback.freePort());
  private final ChildProcess etcd;
  private @Nullable ChildProcess apiServer;
  private @Nullable KubernetesClient client;

  private LocalCluster(
      KubernetesBinaries binaries, LocalClusterFiles files, int port, List<String> apiServerFlags) {
    this.apiServerFlags = apiServerFlags;
    this.binaries = binaries;
    this.files = files;
    this.port = port;
    this.etcd = ChildProcess.start(etcdCommand(binaries, files, etcdUrl), files.output("etcd"));
  }

  /** Returns once the API server is ready. */
  public static LocalCluster start(
      KubernetesBinaries binaries, Path directory, String contextName, String... apiServerFlags) {
    LocalClusterFiles files = new LocalClusterFiles(directory.toAbsolutePath());
    int port = Loopback.freePort();
    try {
      files.writeCredentials(contextName, "https://" + Loopback.address(port));
    } catch (IOException e) {
      throw new Problem(
          "cannot keep a cluster in %s (%s); choose a directory that you can write to"
              .formatted(directory, e),
          e);
    }
    LocalCluster cluster = new LocalCluster(binaries, files, port, List.of(apiServerFlags));
    try {
      cluster.startApiServer();
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** An administrator's kubeconfig. */
  public Path kubeconfig() {
    return files.kubeconfig();
  }

  /** An administrator's client, which is closed with the cluster. */
  public synchronized KubernetesClient client() {
    if (client == null) {
      client = new KubernetesClientBuilder().withConfig(clientConfig()).build();
    }
    return client;
  }

  /** Applies each object server-side, in order, closes the stream and returns what was stored. */
  public List<HasMetadata> apply(InputStream yaml) {
    try (yaml) {
      return client().load(yaml).items().stream()
          .map(object -> client().resource(object).forceConflicts().serverSideApply())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Installs stand-ins for SolAr's kinds, and returns once all of them are served. */
  public void installTrialCrds() {
    for (HasMetadata crd : apply(PackagedManifests.open(PackagedManifests.TRIAL_CRDS))) {
      CustomResourceDefinitionSpec spec = ((CustomResourceDefinition) crd).getSpec();
      Objects.requireNonNull(apiServer)
          .await("serve " + spec.getNames().getKind(), TIMEOUT, () -> serves(spec));
    }
  }

  /** Starts the API server unless it is running, and returns once it is ready. */
  public synchronized void startApiServer() {
    if (apiServer == null) {
      apiServer = ChildProcess.start(apiServerCommand(), files.output("kube-apiserver"));
      apiServer.await("become ready", TIMEOUT, this::ready);
    }
  }

  /** Kills the API server, as a crash would. etcd keeps the objects. */
  public synchronized void stopApiServer() {
    if (apiServer != null) {
      apiServer.close();
      apiServer = null;
    }
  }

  @Override
  public synchronized void close() {
    stopApiServer();
    etcd.close();
    if (client != null) {
      client.close();
    }
  }

  private Config clientConfig() {
    Config config = Config.fromKubeconfig(kubeconfig().toFile());
    config.setNoProxy(new String[] {Loopback.HOST});
    return config;
  }

  /** Uses a new client each time, because the API server writes its certificate as it starts. */
  private boolean ready() {
    etcd.requireAlive();
    if (!Files.exists(files.servingCertificate())) {
      return false;
    }
    Config config = clientConfig();
    config.setRequestRetryBackoffLimit(0);
    try (KubernetesClient probe = new KubernetesClientBuilder().withConfig(config).build()) {
      return "ok".equals(probe.raw("/readyz"));
    } catch (KubernetesClientException notYet) {
      return false;
    }
  }

  private boolean serves(CustomResourceDefinitionSpec crd) {
    String apiVersion = crd.getGroup() + "/" + crd.getVersions().get(0).getName();
    String plural = crd.getNames().getPlural();
    APIResourceList discovered = client().getApiResources(apiVersion);
    return discovered != null
        && discovered.getResources().stream().anyMatch(kind -> kind.getName().equals(plural))
        && client().raw("/apis/" + apiVersion + "/" + plural + "?limit=1") != null;
  }

  private static ProcessBuilder etcdCommand(
      KubernetesBinaries binaries, LocalClusterFiles files, String url) {
    String peer = "http://" + Loopback.address(Loopback.freePort());
    ProcessBuilder command =
        new ProcessBuilder(
            binaries.etcd().toString(),
            "--data-dir=" + files.etcdData(),
            "--listen-client-urls=" + url,
            "--advertise-client-urls=" + url,
            "--listen-peer-urls=" + peer,
            "--initial-advertise-peer-urls=" + peer,
            "--initial-cluster=default=" + peer);
    // etcd rejects a variable that a flag shadows, and before 3.5 runs on Arm only when told to.
    command.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
    if ("aarch64".equals(System.getProperty("os.arch"))) {
      command.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
    }
    return command;
  }

  private ProcessBuilder apiServerCommand() {
    ProcessBuilder command =
        new ProcessBuilder(
            binaries.apiServer().toString(),
            "--etcd-servers=" + etcdUrl,
            "--bind-address=" + Loopback.HOST,
            "--advertise-address=" + Loopback.HOST,
            "--secure-port=" + port,
            "--endpoint-reconciler-type=none",
            "--cert-dir=" + files.certificates(),
            "--token-auth-file=" + files.tokens(),
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://" + Loopback.address(port),
            "--service-account-key-file=" + files.serviceAccountKey(),
            "--service-account-signing-key-file=" + files.serviceAccountKey(),
            "--service-cluster-ip-range=10.0.0.0/24");
    command.command().addAll(apiServerFlags);
    return command;
  }
}
