package dev.grantline.bridge.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTokensTest {
  @TempDir Path directory;

  @Test
  void aTokenSpeaksForItsOwnClusterAlone() throws IOException {
    ClusterTokens tokens = of("\uFEFF# rotating\r\nhub=b2xk==\r\nhub = new\r\n\r\nedge=other");

    assertThat(tokens.vouchFor("hub", "b2xk==")).isTrue();
    assertThat(tokens.vouchFor("hub", "new")).isTrue();
    assertThat(tokens.vouchFor("hub", "other")).isFalse();
    assertThat(tokens.vouchFor("hub", "")).isFalse();
  }

  @Test
  void aMountedSecretHasAFilePerCluster() throws IOException {
    Path data = Files.createDirectory(directory.resolve("..data"));
    Files.createSymbolicLink(
        directory.resolve("hub"), Files.writeString(data.resolve("hub"), "secret\n"));
    Files.createFile(directory.resolve("edge"));
    ClusterTokens tokens = new ClusterTokens(directory);

    assertThat(tokens.vouchFor("hub", "secret")).isTrue();
    assertThat(tokens.vouchFor("edge", "")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "hunter2, must be CLUSTER=TOKEN",
    "hunter2==, must be CLUSTER=TOKEN",
    "hub=, must be CLUSTER=TOKEN",
    "'', holds no token",
    "hub=hunter2 # old, Write each one bare",
    "hub=\"hunter2\", Write each one bare",
    "hub=hunter2;edge=hunter2, have the same audit token"
  })
  void aBadFileIsRejectedWithoutQuotingAToken(String lines, String cause) {
    assertThatThrownBy(() -> of(lines.replace(';', '\n')))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  private ClusterTokens of(String text) throws IOException {
    return new ClusterTokens(Files.writeString(directory.resolve("tokens"), text));
  }
}
