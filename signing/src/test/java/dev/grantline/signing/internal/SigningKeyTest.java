package dev.grantline.signing.internal;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Hashes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Signature;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SigningKeyTest {
  private static final byte[] MESSAGE = "a message".getBytes(UTF_8);

  @TempDir private Path directory;

  @Test
  void anotherImplementationAcceptsItsSignaturesAndAgreesOnTheFingerprint() throws Exception {
    KeyFiles files = KeyFiles.in(directory);
    Signature jdk = Signature.getInstance("Ed25519");
    jdk.initVerify(files.pair().getPublic());
    jdk.update(MESSAGE);

    assertThat(jdk.verify(files.signing().sign(MESSAGE))).isTrue();
    assertThat(files.signing().verifyingKey()).isEqualTo(files.verifying());
    assertThat(files.verifying().fingerprint())
        .isEqualTo(Hashes.hex(Hashes.of(files.pair().getPublic().getEncoded())));
  }

  @Test
  void aKeyIsTheSameHoweverAnEditorSavedIt() throws IOException {
    KeyFiles files = KeyFiles.in(directory);
    String pem = Files.readString(files.privateFile());
    byte[] expected = files.signing().sign(MESSAGE);

    for (byte[] saved :
        List.of(
            pem.strip().getBytes(UTF_8),
            ("\ufeff" + pem.replace("\n", " \r\n")).getBytes(UTF_8),
            pem.getBytes(UTF_16),
            ("The key of hub\n\n" + Files.readString(files.publicFile()) + pem).getBytes(UTF_8))) {
      assertThat(SigningKey.read(Files.write(files.privateFile(), saved)).sign(MESSAGE))
          .isEqualTo(expected);
    }
  }

  @Test
  void theWrongFileIsNamedAndNeverQuoted() throws IOException {
    KeyFiles files = KeyFiles.in(directory);
    String pem = Files.readString(files.privateFile());
    Path cut = Files.writeString(directory.resolve("cut"), pem.substring(0, 60));

    for (Path wrong :
        List.of(files.publicFile(), KeyFiles.in(directory, "EC").privateFile(), cut)) {
      assertThatThrownBy(() -> SigningKey.read(wrong))
          .hasMessageStartingWith(wrong + " holds no Ed25519 private key")
          .hasMessageNotContaining(pem.substring(30, 50));
    }
    assertThatThrownBy(() -> VerifyingKey.read(files.privateFile()))
        .hasMessageContaining("-pubout");
    assertThatThrownBy(() -> SigningKey.read(directory.resolve("none")))
        .hasMessageContaining("Cannot read");
  }
}
