package dev.grantline.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KubernetesBinariesTest {
  private static final String INSTALL =
      """
      [ ! -e "$4" ] || exit 9
      mkdir -p "$4/bin" && cp "$0" "$4/bin/etcd" && cp "$0" "$4/bin/kube-apiserver"
      """;

  @TempDir Path home;
  @TempDir Path bin;

  @Test
  void findsNothingWithoutBinariesOrAnInstaller() {
    assertThat(find()).isEmpty();
  }

  @Test
  void takesWhatIsOnThePathWithoutInstalling() throws IOException {
    script("conda", INSTALL);
    var expected = new KubernetesBinaries(script("etcd", ""), script("kube-apiserver", ""));

    assertThat(find()).contains(expected);
    assertThat(home).isEmptyDirectory();
  }

  @Test
  void refusesAssetsThatLackABinary() throws IOException {
    script("etcd", "");

    assertThatThrownBy(() -> KubernetesBinaries.find(Map.of("KUBEBUILDER_ASSETS", bin.toString())))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("lacks etcd or kube-apiserver");
  }

  @Test
  void redoesAnUnfinishedInstallAndThenKeepsIt() throws IOException {
    script("conda", INSTALL + "exit 1");
    assertThat(find()).isEmpty();

    Path installer = script("conda", INSTALL);
    KubernetesBinaries installed = find().orElseThrow();
    assertThat(installed.etcd()).startsWith(home.resolve(".cache/grantline"));

    Files.delete(installer);
    assertThat(find()).contains(installed);
  }

  private Optional<KubernetesBinaries> find() {
    return KubernetesBinaries.find(Map.of("HOME", home.toString(), "PATH", bin.toString()));
  }

  private Path script(String name, String body) throws IOException {
    Path file = Files.writeString(bin.resolve(name), "#!/bin/sh\n" + body);
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
