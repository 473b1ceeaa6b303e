package dev.grantline.audit.api.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PemKeyStoreTest {
  private static final SelfSignedCertificate EC = SelfSignedCertificate.of("EC");

  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC"})
  void keysAreReadInEitherEncodingHoweverTheyWereSaved(String algorithm) throws Exception {
    SelfSignedCertificate given = SelfSignedCertificate.of(algorithm);
    String both = "Bag Attributes\n" + given.certificate() + given.traditionalKey();
    List<KeyStore> stores =
        List.of(
            identity(given.certificate(), given.key()),
            identity(given.certificate(), given.traditionalKey()),
            identity(both, both),
            identity(asOnWindows(given.certificate()), asOnWindows(given.key())));

    for (KeyStore store : stores) {
      assertThat(store.getKey("server", new char[0]).getAlgorithm()).isEqualTo(algorithm);
      assertThat(store.getCertificate("server")).isEqualTo(stores.get(0).getCertificate("server"));
    }
  }

  @Test
  void aMistakeNamesItsFileAndFlag() {
    assertThatThrownBy(() -> identity(EC.certificate(), SelfSignedCertificate.of("EC").key()))
        .hasMessageContaining("tls.key is not the key of the first certificate");
    assertThatThrownBy(() -> identity(EC.key(), EC.key()))
        .hasMessageContainingAll("tls.crt holds no certificate", "--tls-cert");
    assertThatThrownBy(() -> identity(EC.certificate(), ""))
        .hasMessageContainingAll("tls.key holds no private key", "--tls-key");
    assertThatThrownBy(() -> identity(EC.certificate().substring(0, 100), EC.key()))
        .hasMessageContainingAll("Cannot use", "--tls-cert");
    assertThatThrownBy(() -> PemKeyStore.read(directory.resolve("none"), directory.resolve("none")))
        .hasMessageContainingAll("NoSuchFile", "--tls-cert");
  }

  private static String asOnWindows(String text) {
    return "\uFEFF" + text.strip().replace("\n", "\r\n");
  }

  private KeyStore identity(String certificate, String key) throws IOException {
    return PemKeyStore.read(
        Files.writeString(directory.resolve("tls.crt"), certificate),
        Files.writeString(directory.resolve("tls.key"), key));
  }
}
