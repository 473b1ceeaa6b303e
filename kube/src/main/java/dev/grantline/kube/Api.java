package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.CacheBuilder;
import com.google.common.net.UrlEscapers;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.kube.internal.WatchTimeouts;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Source;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A client that sends JSON requests to one Kubernetes API server. fabric8 supplies TLS, proxies and
 * credentials. Its retries are off, because a caller here must know of every failure: one may be
 * the start of a gap.
 */
public final class Api implements AutoCloseable {
  static final JsonMapper JSON = JsonMapper.shared();

  /** How long a server may be silent, before an answer or within it. */
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private static final int PAGE = 500;
  private static final int SMALL_PAGE = 20;
  private static final JsonProjection STATUS = JsonProjection.fields("message");

  /** The place of one full page in a list. */
  private record PagePosition(String server, String path, long number) {}

  /**
   * Where a full page failed, as it does when very large objects make the server time out. The set
   * is static because a failed list is tried again with a new Api. Only these places are read in
   * small pages, since a long list would expire if all of it were read that way.
   */
  private static final Set<PagePosition> FAILED_PAGES =
      Collections.newSetFromMap(
          CacheBuilder.newBuilder()
              .maximumSize(10_000)
              .expireAfterWrite(Duration.ofDays(1))
              .<PagePosition, Boolean>build()
              .asMap());

  private final HttpClient client;
  private final String server;

  Api(Config config) {
    config.setRequestRetryBackoffLimit(0);
    config.setUserAgent(Names.GRANTLINE);
    // With one connection per request, giving up on a silent request also closes its connection.
    config.setHttp2Disable(true);
    // The tag is where the client looks for the limit on retries.
    this.client =
        new JdkClientFactory(config).newBuilder(config).tag(config.getRequestConfig()).build();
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

  /** The path that lists one object. Grantline's roles may list, but not get. */
  public static String listOfOne(ObjectId id) {
    String name = id.getName().replaceAll("[\\\\,=]", "\\\\$0");
    return path(Kind.of(id).orElseThrow(), id.getNamespace())
        + "?fieldSelector="
        + URLEncoder.encode("metadata.name=" + name, UTF_8);
  }

  /** The body of a DELETE that succeeds only on the version that was read. */
  public static JsonNode preconditions(String uid, String resourceVersion) {
    ObjectNode options = JSON.createObjectNode();
    options.putObject("preconditions").put("uid", uid).put("resourceVersion", resourceVersion);
    return options;
  }

  public static String segment(String text) {
    return UrlEscapers.urlPathSegmentEscaper().escape(text);
  }

  /** The uid of kube-system, which identifies a cluster for its whole life. */
  public Source source() throws InterruptedException {
    return new Source(
        Normaliser.text(get("/api/v1/namespaces/kube-system").path("metadata"), "uid"));
  }

  public JsonNode get(String path) throws InterruptedException {
    return read(open("GET", path, request(path)), answer -> readTree(answer, JsonProjection.WHOLE));
  }

  /** A missing node if the server answers 404. */
  public JsonNode getIfPresent(String path) throws InterruptedException {
    try {
      return get(path);
    } catch (ApiFailure e) {
      if (e.status() != ApiFailure.NOT_FOUND) {
        throw e;
      }
      return JSON.missingNode();
    }
  }

  /** Sends a body and discards the answer. A PATCH is a JSON merge patch. */
  public void send(String method, String path, JsonNode body) throws InterruptedException {
    sendAndMeasure(method, path, body);
  }

  /** The same, and returns how many bytes the answer had. */
  public long sendAndMeasure(String method, String path, JsonNode body)
      throws InterruptedException {
    return read(open(method, path, body), ResponseBodyStream::discard);
  }

  public JsonNode call(String method, String path, JsonNode body) throws InterruptedException {
    return read(open(method, path, body), answer -> readTree(answer, JsonProjection.WHOLE));
  }

  /** A consistent read of a collection, page by page. Returns the resourceVersion to watch from. */
  public String list(String path, Consumer<JsonNode> action) throws InterruptedException {
    return list(path, JsonProjection.WHOLE, action);
  }

  /** The same, building only some parts of each object, and only one object at a time. */
  public String list(String path, JsonProjection item, Consumer<JsonNode> action)
      throws InterruptedException {
    return list(path, item, action, version -> {});
  }

  /** Is told the resourceVersion of a list as soon as that is known. */
  interface VersionListener {
    void listingAt(String version) throws InterruptedException;
  }

  String list(String path, JsonProjection item, Consumer<JsonNode> action, VersionListener listener)
      throws InterruptedException {
    long position = 0;
    for (String next = ""; ; ) {
      PagePosition place = new PagePosition(server, path, position / PAGE);
      int limit = FAILED_PAGES.contains(place) ? SMALL_PAGE : PAGE;
      String query =
          (path.contains("?") ? "&limit=" : "?limit=")
              + limit
              + (next.isEmpty() ? "" : "&continue=" + URLEncoder.encode(next, UTF_8));
      ResponseBodyStream answer;
      try {
        answer = open("GET", path, request(path + query));
      } catch (ApiFailure e) {
        if (limit == SMALL_PAGE || !e.timedOut()) {
          throw e;
        }
        FAILED_PAGES.add(place);
        continue;
      }
      ListPage page;
      try {
        page = read(answer, body -> parse(body, json -> ListPage.read(json, item, action)));
      } catch (Problem cutShort) {
        // Some of the page has been passed on, so only a new list can ask for it again.
        FAILED_PAGES.add(place);
        throw cutShort;
      }
      // A failed list is never an empty list, whatever status a proxy gave it.
      if (page.version().isEmpty()) {
        throw new Problem(
            "The answer to GET %s is not a list. Check what stands between Grantline and %s."
                .formatted(path, server));
      }
      if (next.isEmpty()) {
        listener.listingAt(page.version());
      }
      next = page.next();
      if (next.isEmpty()) {
        return page.version();
      }
      position += limit;
    }
  }

  CompletableFuture<HttpResponse<AsyncBody>> stream(
      String path, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    return client.consumeBytes(request(path).forStreaming().build(), consumer);
  }

  WatchTimeouts watchTimeouts() {
    return WatchTimeouts.of(server);
  }

  ApiFailure unanswered(Throwable failure) {
    return ApiFailure.unanswered(server, failure);
  }

  private HttpRequest.Builder request(String path) {
    return client
        .newHttpRequestBuilder()
        .uri(server + path)
        .header("Accept", "application/json")
        .timeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
  }

  private ResponseBodyStream open(String method, String path, JsonNode body)
      throws InterruptedException {
    String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    return open(method, path, request(path).method(method, type, body.toString()));
  }

  /** Returns the body of a successful answer, unread. */
  private ResponseBodyStream open(String method, String path, HttpRequest.Builder request)
      throws InterruptedException {
    ResponseBodyStream answer = new ResponseBodyStream(TIMEOUT, this::unanswered);
    CompletableFuture<HttpResponse<AsyncBody>> pending =
        client.consumeBytes(request.build(), (buffers, body) -> answer.arrived(buffers));
    try {
      HttpResponse<AsyncBody> response = pending.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
      answer.readFrom(response.body());
      if (!response.isSuccessful()) {
        throw ApiFailure.rejected(
            method + " " + path.replaceAll("\\?.*", ""),
            response,
            read(answer, this::errorMessage));
      }
      return answer;
    } catch (ExecutionException | TimeoutException e) {
      throw unanswered(e);
    } finally {
      pending.cancel(true);
    }
  }

  private static <T> T read(ResponseBodyStream answer, Function<ResponseBodyStream, T> reader)
      throws InterruptedException {
    try (answer) {
      return reader.apply(answer);
    } finally {
      // An InputStream cannot throw InterruptedException, so it only sets the flag.
      requireUninterrupted();
    }
  }

  private static void requireUninterrupted() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private JsonNode readTree(ResponseBodyStream answer, JsonProjection shape) {
    return parse(answer, json -> json.hasCurrentToken() ? shape.read(json) : JSON.missingNode());
  }

  private <T> T parse(ResponseBodyStream answer, Function<JsonParser, T> reader) {
    try (JsonParser json = JsonProjection.parser(answer)) {
      json.nextToken();
      T value = reader.apply(json);
      if (json.nextToken() != null) {
        throw new StreamReadException(json, "more follows the answer");
      }
      return value;
    } catch (StreamReadException e) {
      throw new Problem(
          "The server at %s does not answer in JSON. Check that it is a Kubernetes API server."
              .formatted(server),
          e);
    }
  }

  private String errorMessage(ResponseBodyStream answer) {
    try {
      return Normaliser.clipped(readTree(answer, STATUS), "message").replaceAll("\\s+", " ");
    } catch (Problem unreadable) {
      return "";
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
