package dev.grantline.audit.internal;

import com.google.common.collect.Multimap;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends HTTP requests. It follows no redirect, since one could lead credentials elsewhere. It does
 * not use {@code java.net.http}, which cannot time out a stream that has fallen silent.
 *
 * @param trust null to trust the JVM's certificate authorities
 * @param silence how long the server may send nothing
 */
public record HttpSender(@Nullable SSLSocketFactory trust, Duration silence) {
  private static final int CONNECT_MILLIS = 10_000;

  /** Reads a response of any status. A missing body reads as an empty one. */
  public interface ResponseReader<T> {
    T read(int status, InputStream body) throws IOException;
  }

  /** Empty unless it is an http or https URL with a host. */
  public static Optional<URI> parseUrl(String text) {
    try {
      return Optional.of(new URI(text))
          .filter(url -> url.getHost() != null && text.matches("https?://.*"));
    } catch (URISyntaxException e) {
      // The exception quotes the text, which may hold a password.
      return Optional.empty();
    }
  }

  /** Sends a GET, or a POST if there is a body. */
  public <T> T send(
      String url,
      Multimap<String, String> headers,
      byte @Nullable [] body,
      ResponseReader<T> reader)
      throws IOException {
    HttpURLConnection http = (HttpURLConnection) URI.create(url).toURL().openConnection();
    http.setInstanceFollowRedirects(false);
    http.setConnectTimeout(CONNECT_MILLIS);
    http.setReadTimeout((int) silence.toMillis());
    headers.forEach(http::addRequestProperty);
    if (trust != null && http instanceof HttpsURLConnection https) {
      https.setSSLSocketFactory(trust);
    }
    if (body != null) {
      http.setDoOutput(true);
      http.getOutputStream().write(body);
    }
    int status = http.getResponseCode();
    InputStream raw = status == 200 ? http.getInputStream() : http.getErrorStream();
    if (raw == null) {
      return reader.read(status, InputStream.nullInputStream());
    }
    try (InputStream response =
        "gzip".equals(http.getContentEncoding()) ? new GZIPInputStream(raw) : raw) {
      return reader.read(status, response);
    }
  }
}
