package dev.grantline.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Certificate authorities that a client is told to trust, instead of the system's. */
public final class Authorities {
  private Authorities() {}

  /** The JDK parses the PEM file. {@code flag} is the option that named it, for error messages. */
  public static SSLContext trusting(Path file, String flag) {
    InputStream pem = new ByteArrayInputStream(TextFile.read(file, flag).getBytes(UTF_8));
    try {
      KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
      trusted.load(null, null);
      for (Certificate one : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
        trusted.setCertificateEntry("authority-" + trusted.size(), one);
      }
      if (trusted.size() == 0) {
        throw new CertificateException();
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (IOException | GeneralSecurityException e) {
      throw new Problem(
          "Cannot read PEM certificates from %s (%s). Check %s."
              .formatted(file, e.getClass().getSimpleName(), flag),
          e);
    }
  }
}
