package dev.grantline.signing.internal;

import dev.grantline.kube.TextFile;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Optional;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** Reads one key from a PEM file, as openssl writes it. No error quotes the file. */
final class PemKeyFile {
  interface Decoder {
    AsymmetricKeyParameter decode(byte[] der) throws IOException;
  }

  private PemKeyFile() {}

  /** Empty if the file has no block with that label, or if the block holds no such key. */
  static <T> Optional<T> read(
      Path file, String flag, String label, Decoder decoder, Class<T> type) {
    String text = TextFile.read(file, flag);
    try (PemReader pem = new PemReader(new StringReader(text))) {
      for (PemObject block = pem.readPemObject(); block != null; block = pem.readPemObject()) {
        if (block.getType().equals(label)) {
          return Optional.of(decoder.decode(block.getContent()))
              .filter(type::isInstance)
              .map(type::cast);
        }
      }
      return Optional.empty();
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }
}
