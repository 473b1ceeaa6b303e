package dev.grantline.audit.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import dev.grantline.audit.Authorities;
import dev.grantline.audit.Json;
import dev.grantline.audit.internal.HttpSender;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Calls a Schema Registry: holds its address, its credentials and the authorities to trust. */
public final class RegistryConnection {
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int PATIENCE_SECONDS = 10;

  /** A response. Its body is a missing node if it is not JSON, as from a proxy. */
  record Reply(int status, JsonNode body) {
    static Reply read(int status, InputStream body) throws IOException {
      // A socket ignores interrupts, so an answer that trickles would keep its thread for ever.
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      for (int next = body.read(); next >= 0; next = body.read()) {
        if (Thread.interrupted()) {
          throw new InterruptedIOException();
        }
        bytes.write(next);
      }
      try {
        return new Reply(status, Json.MAPPER.readTree(bytes.toByteArray()));
      } catch (JacksonException e) {
        return new Reply(status, MissingNode.getInstance());
      }
    }
  }

  private final String url;
  private final @Nullable String userInfo;
  private final @Nullable Path credentials;
  private final HttpSender http;

  /**
   * Checks the settings, and calls nobody.
   *
   * @param credentials holds USER:PASSWORD or a bearer token, and is read for each call
   * @param authorities PEM certificates to trust instead of the system's
   */
  public RegistryConnection(
      String address, @Nullable Path credentials, @Nullable Path authorities) {
    URI uri = HttpSender.parseUrl(address).orElse(null);
    if (uri == null || uri.getRawQuery() != null) {
      // The address may hold a password, so the message does not repeat it.
      throw new Problem("--schema-registry takes one URL, such as https://registry.example:8081.");
    }
    this.userInfo = uri.getUserInfo();
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    this.url =
        uri.getScheme() + "://" + uri.getHost() + port + uri.getRawPath().replaceAll("/+$", "");
    this.credentials = credentials;
    this.http =
        new HttpSender(
            authorities == null
                ? null
                : Authorities.trusting(authorities, "--schema-registry-ca").getSocketFactory(),
            Duration.ofSeconds(2 * PATIENCE_SECONDS));
    var unused = authorization();
  }

  /** A GET, or with a body a POST. */
  Reply call(String path, @Nullable Object body) throws InterruptedException {
    Multimap<String, String> headers = LinkedListMultimap.create();
    headers.put("Accept", MEDIA_TYPE + ", application/json");
    authorization().ifPresent(value -> headers.put("Authorization", value));
    if (body != null) {
      headers.put("Content-Type", MEDIA_TYPE);
    }
    byte[] json = body == null ? null : Json.MAPPER.writeValueAsBytes(body);
    // The call has its own thread, so that the time limit also holds for an answer that trickles.
    FutureTask<Reply> call =
        new FutureTask<>(() -> http.send(url + path, headers, json, Reply::read));
    Mirror.THREADS.newThread(call).start();
    try {
      return call.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException e) {
      throw new Problem(
          "%s cannot be reached (%s). Check that it is up, and --schema-registry-ca."
              .formatted(this, Throwables.getRootCause(e)),
          e);
    } finally {
      call.cancel(true);
    }
  }

  @Override
  public String toString() {
    return "The Schema Registry at " + url;
  }

  private Optional<String> authorization() {
    return Optional.ofNullable(credentials == null ? userInfo : read(credentials))
        .map(
            secret ->
                secret.contains(":")
                    ? "Basic " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8))
                    : "Bearer " + secret);
  }

  private static String read(Path file) {
    String secret = TextFile.read(file, "--schema-registry-credentials").strip();
    if (!secret.matches(".*:.*|\\p{Graph}+")) {
      throw new Problem("%s must be one line: USER:PASSWORD, or a bearer token.".formatted(file));
    }
    return secret;
  }
}
