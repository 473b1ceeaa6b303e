package dev.grantline.audit.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** None of these makes a call. */
class RegistryConnectionTest {
  private static final String URL = "https://registry.invalid";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "registry.invalid:8081",
        "ftp://team:hunter2@registry.invalid",
        "https://team:hunter2 @registry.invalid",
        "https://a.invalid:1,https://b.invalid:1"
      })
  void aBadAddressIsRefusedWithoutRepeatingIt(String address) {
    assertThatThrownBy(() -> new RegistryConnection(address, null, null))
        .hasMessageContaining("takes one URL")
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void messagesLeaveOutAPasswordInTheAddress() {
    assertThat(new RegistryConnection("https://team:hunter2@registry.invalid:1/sr/", null, null))
        .hasToString("The Schema Registry at https://registry.invalid:1/sr");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "team\nhunter2"})
  void aFileOfSomethingElseIsRefusedAtTheStart(String text, @TempDir Path directory)
      throws IOException {
    Path file = Files.writeString(directory.resolve("file"), text);

    assertThatThrownBy(() -> new RegistryConnection(URL, file, null))
        .hasMessageContaining("must be one line")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> new RegistryConnection(URL, null, file))
        .hasMessageContaining("Check --schema-registry-ca");
  }
}
