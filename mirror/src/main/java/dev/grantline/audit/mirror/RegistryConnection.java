package dev.grantline.audit.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import dev.grantline.audit.Authorities;
import dev.grantline.audit.Json;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** How a Schema Registry is reached. It follows no redirect, so credentials go nowhere else. */
public final class RegistryConnection {
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final int PATIENCE_SECONDS = 10;

  /** The body is missing if it is not JSON, as from a proxy. */
  record Reply(int status, JsonNode body) {}

  private final String url;
  private final @Nullable String userInfo;
  private final @Nullable Path credentials;
  private final HttpClient http;

  /**
   * Checks the settings, and calls nobody.
   *
   * @param credentials holds USER:PASSWORD or a bearer token, and is read for each call
   * @param authorities PEM certificates to trust instead of the system's
   */
  public RegistryConnection(
      String address, @Nullable Path credentials, @Nullable Path authorities) {
    URI uri = parse(address);
    this.userInfo = uri.getUserInfo();
    this.url =
        CharMatcher.is('/')
            .trimTrailingFrom(
                uri.getScheme()
                    + "://"
                    + uri.getHost()
                    + (uri.getPort() < 0 ? "" : ":" + uri.getPort())
                    + uri.getRawPath());
    this.credentials = credentials;
    HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    this.http =
        (authorities == null
                ? client
                : client.sslContext(Authorities.trusting(authorities, "--schema-registry-ca")))
            .build();
    var unused = authorization();
  }

  /** A GET, or with a body a POST. */
  Reply call(String path, @Nullable Object body) throws InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Accept", MEDIA_TYPE + ", application/json");
    authorization().ifPresent(value -> request.header("Authorization", value));
    if (body != null) {
      request
          .header("Content-Type", MEDIA_TYPE)
          .POST(HttpRequest.BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)));
    }
    Future<HttpResponse<String>> answer =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    try {
      HttpResponse<String> response = answer.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      return new Reply(response.statusCode(), json(response.body()));
    } catch (ExecutionException | TimeoutException e) {
      throw new Problem(
          "%s cannot be reached (%s). Check that it is up, and --schema-registry-ca."
              .formatted(this, Throwables.getRootCause(e)),
          e);
    } finally {
      answer.cancel(true);
    }
  }

  @Override
  public String toString() {
    return "The Schema Registry at " + url;
  }

  private static JsonNode json(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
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

  /** The address may hold a password, so no message repeats it. */
  private static URI parse(String address) {
    Problem malformed =
        new Problem("--schema-registry takes one URL, such as https://registry.example:8081.");
    try {
      URI uri = new URI(address);
      if (uri.getHost() == null
          || uri.getRawQuery() != null
          || !String.valueOf(uri.getScheme()).matches("https?")) {
        throw malformed;
      }
      return uri;
    } catch (URISyntaxException e) {
      throw malformed;
    }
  }
}
