package dev.grantline.cli.local;

import dev.grantline.schemas.Problem;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Where etcd and kube-apiserver are, which a {@link LocalCluster} runs. */
public record KubernetesBinaries(Path etcd, Path apiServer) {
  public static final String HOW_TO_GET =
      "put etcd and kube-apiserver on PATH, set KUBEBUILDER_ASSETS to a directory that holds them"
          + " (as 'setup-envtest use -p path' prints), or install micromamba, mamba or conda so"
          + " that Grantline can fetch them from conda-forge";

  /**
   * Looks in {@code KUBEBUILDER_ASSETS}, then on {@code PATH}, then in the user's cache, which is
   * filled on first use. Empty if there is nothing to install with, or installing failed.
   *
   * @throws Problem if {@code KUBEBUILDER_ASSETS} is set but lacks them
   */
  public static Optional<KubernetesBinaries> find() {
    return find(System.getenv());
  }

  static Optional<KubernetesBinaries> find(Map<String, String> environment) {
    Optional<Path> assets = directory(environment, "KUBEBUILDER_ASSETS");
    if (assets.isPresent()) {
      return Optional.of(in(List.of(assets.get())).orElseThrow(() -> incomplete(assets.get())));
    }
    List<Path> path =
        Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator))
            .filter(entry -> !entry.isEmpty())
            .map(Path::of)
            .toList();
    Map<String, String> packages = Map.of("etcd", "etcd", "kube-apiserver", "kubernetes-server");
    CondaInstaller install = new CondaInstaller(cache(environment), "kubernetes", packages);
    return in(path).or(() -> install.bin(path).flatMap(bin -> in(List.of(bin))));
  }

  private static Optional<KubernetesBinaries> in(List<Path> directories) {
    Optional<Path> apiServer = program("kube-apiserver", directories);
    return program("etcd", directories)
        .flatMap(etcd -> apiServer.map(server -> new KubernetesBinaries(etcd, server)));
  }

  static Optional<Path> program(String name, List<Path> directories) {
    return directories.stream()
        .map(directory -> directory.resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static Path cache(Map<String, String> environment) {
    Path home = directory(environment, "HOME").orElse(Path.of(System.getProperty("user.home")));
    return directory(environment, "XDG_CACHE_HOME")
        .orElse(home.resolve(".cache"))
        .resolve("grantline");
  }

  private static Optional<Path> directory(Map<String, String> environment, String variable) {
    return Optional.ofNullable(environment.get(variable))
        .filter(value -> !value.isEmpty())
        .map(value -> Path.of(value).toAbsolutePath());
  }

  private static Problem incomplete(Path assets) {
    return new Problem(
        "KUBEBUILDER_ASSETS (%s) lacks etcd or kube-apiserver; correct it, or unset it"
            .formatted(assets));
  }
}
