package dev.grantline.signing.internal;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.HexFormat;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** An Ed25519 public key, as its bytes in hexadecimal. */
public record VerifyingKey(String hex) {
  /** What stands before the key's own bytes in DER. */
  private static final String DER_PREFIX = "302a300506032b6570032100";

  static VerifyingKey of(byte[] bytes) {
    return new VerifyingKey(HexFormat.of().formatHex(bytes));
  }

  public static VerifyingKey read(Path file) {
    return PemKeyFile.read(
            file,
            "--key",
            "PUBLIC KEY",
            PublicKeyFactory::createKey,
            Ed25519PublicKeyParameters.class)
        .map(key -> of(key.getEncoded()))
        .orElseThrow(
            () ->
                new Problem(
                    "%s holds no Ed25519 public key in PEM. Make it from the private key with `openssl pkey -pubout`."
                        .formatted(file)));
  }

  byte[] bytes() {
    return HexFormat.of().parseHex(hex);
  }

  boolean verifies(byte[] message, byte[] signature) {
    byte[] key = bytes();
    return key.length == Ed25519.PUBLIC_KEY_SIZE
        && Ed25519.verify(signature, 0, key, 0, message, 0, message.length);
  }

  /** What {@code openssl pkey -pubin -outform der | sha256sum} prints. */
  public String fingerprint() {
    return Hashes.hex(Hashes.of(HexFormat.of().parseHex(DER_PREFIX + hex)));
  }
}
