package dev.grantline.kube;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.ExecConfig;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.api.model.NamedCluster;
import io.fabric8.kubernetes.api.model.NamedContext;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds clusters and credentials as kubectl does: a file, then KUBECONFIG, then the pod's own. */
public final class Kubeconfig {
  private static final Duration TOKEN_REREAD = Duration.ofSeconds(1);

  private final @Nullable Path file;
  private final Map<String, String> environment;
  private final List<io.fabric8.kubernetes.api.model.Config> parsed = new ArrayList<>();

  public Kubeconfig(@Nullable Path file) {
    this(file, System.getenv());
  }

  /** Takes KUBECONFIG, and whether this is a pod, from the given environment. */
  public Kubeconfig(@Nullable Path file, Map<String, String> environment) {
    this.file = file;
    this.environment = environment;
    if (file != null && !Files.isReadable(file)) {
      throw new Problem(
          "The kubeconfig %s does not exist or cannot be read. Check --kubeconfig."
              .formatted(file));
    }
    String named = System.getProperty("kubeconfig", environment.getOrDefault("KUBECONFIG", ""));
    Collection<String> names =
        named.isEmpty()
            ? Config.getKubeconfigFilenames()
            : List.of(named.split(File.pathSeparator));
    List<File> files =
        file != null
            ? List.of(file.toFile())
            : names.stream().map(File::new).filter(File::isFile).toList();
    files.stream().map(Kubeconfig::parse).forEach(parsed::add);
    if (files.isEmpty() && environment.get(Config.KUBERNETES_SERVICE_HOST_PROPERTY) == null) {
      throw new Problem(
          "There is no kubeconfig at %s, and this is not a pod. Name one with --kubeconfig."
              .formatted(String.join(" or ", names)));
    }
  }

  private static io.fabric8.kubernetes.api.model.Config parse(File file) {
    try {
      var config = requireNonNull(KubeConfigUtils.parseConfig(file));
      // kubectl writes an empty list as null.
      config.setContexts(requireNonNullElse(config.getContexts(), List.of()));
      config.setUsers(requireNonNullElse(config.getUsers(), List.of()));
      config.setClusters(requireNonNullElse(config.getClusters(), List.of()));
      return config;
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds credentials.
      throw new Problem(
          "%s is not a valid kubeconfig. Check it with `kubectl config view`.".formatted(file), e);
    }
  }

  /** Whether the credentials are those of the pod that this process runs in. */
  public boolean isInCluster() {
    return parsed.isEmpty();
  }

  /** The pod's namespace. Never a context's, since replicas must agree on it. */
  public String ownNamespace() {
    return isInCluster()
        ? requireNonNullElse(Config.autoConfigure(null).getNamespace(), "default")
        : "default";
  }

  public List<String> contexts() {
    return parsed.stream()
        .flatMap(config -> config.getContexts().stream())
        .map(NamedContext::getName)
        .distinct()
        .sorted()
        .toList();
  }

  public String currentContext() {
    return parsed.stream()
        .map(config -> requireNonNullElse(config.getCurrentContext(), ""))
        .filter(name -> !name.isEmpty())
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    isInCluster()
                        ? "A pod's credentials do not name its cluster. Give it a name with --cluster NAME."
                        : "The kubeconfig has no current context. Choose one with --cluster NAME=CONTEXT."));
  }

  /** Checks that a context exists: given an unknown one, fabric8 would use the current one. */
  public void require(String context) {
    if (!isInCluster() && !contexts().contains(context)) {
      throw new Problem(
          "The kubeconfig has no context \"%s\". Use --cluster NAME=CONTEXT with one of: %s."
              .formatted(context, String.join(", ", contexts())));
    }
  }

  /** Reads the files again and runs any credential plugin. */
  Config load(String context) {
    return new Kubeconfig(file, environment).configure(context);
  }

  private Config configure(String context) {
    if (isInCluster()) {
      Config config = Config.autoConfigure(null);
      ProxySelection.choose(config, null, System.getenv());
      return config;
    }
    require(context);
    // Hidden from fabric8, which would run the plugin itself.
    IdentityHashMap<AuthInfo, ExecConfig> plugins = new IdentityHashMap<>();
    for (AuthInfo user : users().map(NamedAuthInfo::getUser).filter(Objects::nonNull).toList()) {
      plugins.put(user, user.getExec());
      user.setExec(null);
    }
    Config config = Config.empty();
    KubeConfigUtils.merge(
        config, context, parsed.toArray(io.fabric8.kubernetes.api.model.Config[]::new));
    NamedContext chosen = config.getCurrentContext();
    var cluster =
        parsed.stream()
            .flatMap(found -> found.getClusters().stream())
            .filter(named -> Objects.equals(named.getName(), chosen.getContext().getCluster()))
            .findFirst()
            .map(NamedCluster::getCluster)
            .filter(found -> found.getServer() != null)
            .orElseThrow(
                () ->
                    new Problem(
                        "The context \"%s\" names no server. Check the kubeconfig with `kubectl config view`."
                            .formatted(context)));
    ProxySelection.choose(config, cluster.getProxyUrl(), System.getenv());
    AuthInfo user =
        users()
            .filter(named -> Objects.equals(named.getName(), chosen.getContext().getUser()))
            .findFirst()
            .map(NamedAuthInfo::getUser)
            .orElseGet(AuthInfo::new);
    ExecConfig plugin = plugins.get(user);
    if (user.getTokenFile() != null) {
      useTokenFile(config, fileOfUser(chosen).resolveSibling(user.getTokenFile()));
    } else if (plugin != null && Strings.isNullOrEmpty(user.getToken())) {
      new ExecPlugin(plugin, fileOfUser(chosen), cluster).signIn(config);
    }
    return config;
  }

  private Stream<NamedAuthInfo> users() {
    return parsed.stream().flatMap(found -> found.getUsers().stream());
  }

  private static Path fileOfUser(NamedContext context) {
    return KubeConfigUtils.getFileWithNamedAuthInfo(context).toPath().toAbsolutePath();
  }

  /** fabric8 ignores a user's tokenFile, which is how a rotated token reaches a kubeconfig. */
  private static void useTokenFile(Config config, Path token) {
    config.setOauthTokenProvider(
        Suppliers.memoizeWithExpiration(() -> read(token), TOKEN_REREAD)::get);
  }

  private static String read(Path token) {
    try {
      return Files.readString(token).strip();
    } catch (IOException e) {
      throw new Problem(
          "Cannot read the token in %s. Check tokenFile in the kubeconfig.".formatted(token), e);
    }
  }
}
