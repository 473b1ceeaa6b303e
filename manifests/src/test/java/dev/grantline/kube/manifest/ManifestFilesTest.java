package dev.grantline.kube.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestFilesTest {
  private static final String OBJECT = "{\"apiVersion\": \"v1\", \"kind\": \"Secret\"}";

  @TempDir Path root;

  private Path write(String name) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, OBJECT);
  }

  private List<String> filesRead(Path... paths) {
    return Manifests.read(List.of(paths)).stream()
        .map(manifest -> root.relativize(Path.of(manifest.file())).toString())
        .toList();
  }

  @Test
  void directoriesAreSearchedInNameOrderForManifestsOnly() throws IOException {
    for (String name : List.of("c.JSON", "b/x.yml", "a.yaml", ".git/x.yaml", "._a.yaml", "d.md")) {
      write(name);
    }
    assertThat(filesRead(root)).containsExactly("a.yaml", "b/x.yml", "c.JSON");
  }

  @Test
  void aPathThatIsNamedIsReadWhateverItsName() throws IOException {
    write(".hidden/x.yaml");
    assertThat(filesRead(write("dump.txt"), root.resolve(".hidden")))
        .containsExactly("dump.txt", ".hidden/x.yaml");
  }

  @Test
  void aFileReachedTwiceIsReadOnce() throws IOException {
    Path file = write("a.yaml");
    Files.createSymbolicLink(root.resolve("b.yaml"), file);
    Files.createSymbolicLink(root.resolve("loop"), root);
    assertThat(filesRead(file, root, root.resolve("./a.yaml"))).containsExactly("a.yaml");
  }

  @Test
  void aDashIsStandardInput() {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(OBJECT.getBytes(UTF_8)));
    try {
      assertThat(Manifests.read(List.of(Path.of("-"), Path.of("-"))))
          .map(Manifest::place)
          .containsExactly("standard input:1");
    } finally {
      System.setIn(original);
    }
  }

  @Test
  void aMissingPathIsNamed() {
    assertThatThrownBy(() -> filesRead(root.resolve("gone")))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("gone: no such file");
  }

  @Test
  void anOversizedFileIsRejectedUnread() throws IOException {
    try (var file = new RandomAccessFile(root.resolve("big.yaml").toFile(), "rw")) {
      file.setLength(Manifests.MAX_BYTES + 1L);
    }
    assertThatThrownBy(() -> filesRead(root))
        .isInstanceOf(Problem.class)
        .hasMessageContaining("big.yaml: is larger than 256 MiB");
  }
}
