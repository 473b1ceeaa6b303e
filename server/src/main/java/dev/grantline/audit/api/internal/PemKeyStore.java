package dev.grantline.audit.api.internal;

import com.google.common.collect.Iterables;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Builds a key store from PEM files, as openssl and cert-manager write them. */
final class PemKeyStore {
  private PemKeyStore() {}

  /** A store of one key and its chain, under an empty password. */
  static KeyStore read(Path certificateFile, Path keyFile) {
    List<Certificate> chain = certificates(certificateFile);
    try {
      PrivateKey key = key(keyFile);
      if (!signsFor(key, chain.get(0))) {
        throw new Problem(
            "%s is not the key of the first certificate in %s. Check --tls-key and --tls-cert."
                .formatted(keyFile, certificateFile));
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setKeyEntry("server", key, new char[0], chain.toArray(Certificate[]::new));
      return store;
    } catch (GeneralSecurityException | IOException e) {
      throw unusable(keyFile, "--tls-key", e);
    }
  }

  private static List<Certificate> certificates(Path file) {
    String flag = "--tls-cert";
    List<Certificate> certificates = new ArrayList<>();
    try {
      for (X509CertificateHolder found :
          Iterables.filter(objects(file, flag), X509CertificateHolder.class)) {
        certificates.add(new JcaX509CertificateConverter().getCertificate(found));
      }
    } catch (CertificateException e) {
      throw unusable(file, flag, e);
    }
    if (certificates.isEmpty()) {
      throw new Problem("%s holds no certificate in PEM. Check %s.".formatted(file, flag));
    }
    return certificates;
  }

  private static PrivateKey key(Path file) throws IOException {
    for (Object found : objects(file, "--tls-key")) {
      Object key = found instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : found;
      if (key instanceof PrivateKeyInfo info) {
        return new JcaPEMKeyConverter().getPrivateKey(info);
      }
    }
    throw new Problem(
        "%s holds no private key in PEM, or one with a passphrase. Check --tls-key."
            .formatted(file));
  }

  /**
   * Whether the key is the certificate's. Otherwise only clients would notice, in the handshake.
   */
  private static boolean signsFor(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
      return false;
    }
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }

  private static List<Object> objects(Path file, String flag) {
    List<Object> objects = new ArrayList<>();
    try (PEMParser pem = new PEMParser(new UnicodeReader(Files.newInputStream(file)))) {
      for (Object next = pem.readObject(); next != null; next = pem.readObject()) {
        objects.add(next);
      }
      return objects;
    } catch (IOException | IllegalStateException e) {
      throw unusable(file, flag, e);
    }
  }

  private static Problem unusable(Path file, String flag, Exception cause) {
    return new Problem(
        "Cannot use %s (%s). Check %s.".formatted(file, cause.getClass().getSimpleName(), flag),
        cause);
  }
}
