package dev.grantline.cli.internal.options;

import dev.grantline.signing.internal.SigningKey;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that names the key to sign with. */
public final class SigningKeyOption {
  @Option(
      names = "--signing-key",
      paramLabel = "FILE",
      description = "Signs what this command writes, with an Ed25519 private key in PEM.")
  private @Nullable Path file;

  /** Null without the flag. */
  public @Nullable SigningKey key() {
    return file == null ? null : SigningKey.read(file);
  }
}
