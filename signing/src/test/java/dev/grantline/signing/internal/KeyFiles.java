package dev.grantline.signing.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.util.Base64;

/** A new key pair in two PEM files. The JDK makes it, and so none of the code under test. */
public record KeyFiles(KeyPair pair, Path privateFile, Path publicFile) {
  public static KeyFiles in(Path directory) {
    return in(directory, "Ed25519");
  }

  static KeyFiles in(Path directory, String algorithm) {
    try {
      KeyPair pair = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
      return new KeyFiles(
          pair,
          write(directory, "PRIVATE KEY", pair.getPrivate().getEncoded()),
          write(directory, "PUBLIC KEY", pair.getPublic().getEncoded()));
    } catch (GeneralSecurityException | IOException e) {
      throw new AssertionError(e);
    }
  }

  public SigningKey signing() {
    return SigningKey.read(privateFile);
  }

  public VerifyingKey verifying() {
    return VerifyingKey.read(publicFile);
  }

  private static Path write(Path directory, String label, byte[] der) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, "key", ".pem"),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getEncoder().encodeToString(der)));
  }
}
