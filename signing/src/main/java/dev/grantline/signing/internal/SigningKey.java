package dev.grantline.signing.internal;

import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** An Ed25519 private key. */
public final class SigningKey {
  static final int SIGNATURE_BYTES = Ed25519.SIGNATURE_SIZE;

  private final Ed25519PrivateKeyParameters key;
  private final VerifyingKey verifyingKey;

  private SigningKey(Ed25519PrivateKeyParameters key) {
    this.key = key;
    this.verifyingKey = VerifyingKey.of(key.generatePublicKey().getEncoded());
  }

  public static SigningKey read(Path file) {
    return PemKeyFile.read(
            file,
            "--signing-key",
            "PRIVATE KEY",
            PrivateKeyFactory::createKey,
            Ed25519PrivateKeyParameters.class)
        .map(SigningKey::new)
        .orElseThrow(
            () ->
                new Problem(
                    "%s holds no Ed25519 private key in PEM, or one with a passphrase. Make one with `openssl genpkey -algorithm ed25519`."
                        .formatted(file)));
  }

  /** The same message always gets the same signature. */
  public byte[] sign(byte[] message) {
    byte[] signature = new byte[SIGNATURE_BYTES];
    key.sign(Ed25519.Algorithm.Ed25519, null, message, 0, message.length, signature, 0);
    return signature;
  }

  public VerifyingKey verifyingKey() {
    return verifyingKey;
  }
}
