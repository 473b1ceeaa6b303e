package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.UrlEscapers;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Source;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * JSON requests to one API server. fabric8 supplies TLS, proxies and credentials. Its retries are
 * off, because a caller here must know of every failure: one may be the start of a gap.
 */
public final class Api implements AutoCloseable {
  static final JsonMapper JSON = JsonMapper.shared();

  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final int PAGE = 500;

  private final KubernetesClient client;
  private final String server;

  Api(Config config) {
    config.setRequestRetryBackoffLimit(0);
    config.setUserAgent(Names.GRANTLINE);
    // With one connection per request, giving up on a silent request also closes its connection.
    config.setHttp2Disable(true);
    this.client =
        new KubernetesClientBuilder()
            .withConfig(config)
            .withHttpClientFactory(new ChaChaFirst(config))
            .build();
    this.server = config.getMasterUrl().replaceAll("/$", "");
  }

  /** The path of a kind's objects in all namespaces. */
  public static String path(Kind kind) {
    return path(kind, "");
  }

  public static String path(Kind kind, String namespace) {
    return (kind == Kind.NAMESPACE ? "/api/" : "/apis/")
        + kind.apiVersion()
        + (namespace.isEmpty() ? "/" : "/namespaces/" + segment(namespace) + "/")
        + kind.plural();
  }

  public static String path(ObjectId id) {
    return path(Kind.of(id).orElseThrow(), id.getNamespace()) + "/" + segment(id.getName());
  }

  public static String segment(String text) {
    return UrlEscapers.urlPathSegmentEscaper().escape(text);
  }

  /** What identifies a cluster for its whole life. */
  public Source source() throws InterruptedException {
    return new Source(
        Normaliser.text(get("/api/v1/namespaces/kube-system").path("metadata"), "uid"));
  }

  public JsonNode get(String path) throws InterruptedException {
    return parse(exchange("GET", path, request(path)));
  }

  /** Sends a body and discards the answer. A PATCH is a JSON merge patch. */
  public void send(String method, String path, JsonNode body) throws InterruptedException {
    exchange(method, path, request(method, path, body));
  }

  public JsonNode call(String method, String path, JsonNode body) throws InterruptedException {
    return parse(exchange(method, path, request(method, path, body)));
  }

  /** A consistent read of a collection, page by page. Returns the resourceVersion to watch from. */
  public String list(String path, Consumer<JsonNode> action) throws InterruptedException {
    for (String next = ""; ; ) {
      JsonNode page =
          get(
              path
                  + (path.contains("?") ? "&limit=" : "?limit=")
                  + PAGE
                  + (next.isEmpty() ? "" : "&continue=" + URLEncoder.encode(next, UTF_8)));
      String version = Normaliser.text(page.path("metadata"), "resourceVersion");
      // A failed list is never an empty list, whatever status a proxy gave it.
      if (version.isEmpty() || !page.has("items")) {
        throw new Problem(
            "The answer to GET %s is not a list. Check what stands between Grantline and %s."
                .formatted(path, server));
      }
      page.path("items").forEach(action);
      next = Normaliser.text(page.path("metadata"), "continue");
      if (next.isEmpty()) {
        return version;
      }
    }
  }

  CompletableFuture<HttpResponse<AsyncBody>> stream(
      String path, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    return client.getHttpClient().consumeBytes(request(path).forStreaming().build(), consumer);
  }

  ApiFailure unanswered(Throwable failure) {
    return ApiFailure.unanswered(server, failure);
  }

  private HttpRequest.Builder request(String method, String path, JsonNode body) {
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    return request(path).method(method, type, body.toString());
  }

  private HttpRequest.Builder request(String path) {
    return client
        .getHttpClient()
        .newHttpRequestBuilder()
        .uri(server + path)
        .header("Accept", "application/json")
        .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
  }

  private byte[] exchange(String method, String path, HttpRequest.Builder request)
      throws InterruptedException {
    CompletableFuture<HttpResponse<byte[]>> pending =
        client.getHttpClient().sendAsync(request.build(), byte[].class);
    try {
      HttpResponse<byte[]> response = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      if (!response.isSuccessful()) {
        throw ApiFailure.refused(
            method + " " + path.replaceAll("\\?.*", ""), response, detail(response.body()));
      }
      return response.body();
    } catch (ExecutionException | TimeoutException e) {
      throw unanswered(e);
    } finally {
      pending.cancel(true);
    }
  }

  private JsonNode parse(byte[] body) {
    try {
      return JSON.readTree(body);
    } catch (JacksonException e) {
      throw new Problem(
          "The server at %s does not answer in JSON. Check that it is a Kubernetes API server."
              .formatted(server),
          e);
    }
  }

  private static String detail(byte[] status) {
    try {
      return Normaliser.text(JSON.readTree(status), "message").replaceAll("\\s+", " ");
    } catch (JacksonException e) {
      return "";
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
