package dev.grantline.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.RateLimiter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * As much of an API server as a bridge and a sink use, over plain HTTP on loopback. Filling a real
 * one with a million objects would take most of an hour.
 */
final class FakeApiServer implements AutoCloseable {
  /** What the real one takes on two cores. */
  private static final int WRITES_PER_SECOND = 350;

  private static final String SOLAR = "/apis/" + Kind.API_VERSION;
  private static final Pattern OBJECTS =
      Pattern.compile(
          Pattern.quote(SOLAR)
              + "(?:/namespaces/(?<namespace>[^/]+))?/(?<plural>[^/]+)(?:/(?<name>[^/]+)(?:/status)?)?");
  private static final Map<String, String> FIXED =
      Map.of(
          SOLAR,
          discovery(),
          "/api/v1/namespaces/kube-system",
          "{\"metadata\":{\"uid\":\"stand-in\"}}",
          "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
          "{\"status\":{\"allowed\":true}}",
          "/openapi/v3",
          "{}");

  private final FakeApiStorage store;
  private final Map<String, String> leasesAndEvents = new ConcurrentHashMap<>();
  private final RateLimiter writeRate = RateLimiter.create(WRITES_PER_SECOND);
  private final LongAdder writes = new LongAdder();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;

  FakeApiServer(FakeApiStorage store) throws IOException {
    this.store = store;
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server =
        HttpServer.create(new InetSocketAddress(InetAddresses.forString(Loopback.HOST), 0), 256);
    server.createContext("/", this::handle);
    server.setExecutor(threads);
    server.start();
  }

  Path writeKubeconfig(Path file) throws IOException {
    return Files.writeString(
        file,
        """
        apiVersion: v1
        kind: Config
        current-context: %1$s
        contexts: [{name: %1$s, context: {cluster: %1$s, user: %1$s}}]
        clusters: [{name: %1$s, cluster: {server: "http://%2$s"}}]
        users: [{name: %1$s, user: {token: unchecked}}]
        """
            .formatted(Testbed.CLUSTER, Loopback.HOST + ":" + server.getAddress().getPort()));
  }

  /** How many statuses have been written. */
  long writes() {
    return writes.sum();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      String text = exchange.getRequestURI().getQuery();
      Map<String, String> query =
          text == null
              ? Map.of()
              : Splitter.on('&').withKeyValueSeparator(Splitter.on('=').limit(2)).split(text);
      JsonNode body = JsonMapper.shared().readTree(exchange.getRequestBody().readAllBytes());
      Matcher objects = OBJECTS.matcher(path);
      if (!objects.matches()) {
        answer(exchange, other(exchange.getRequestMethod(), path, body));
        return;
      }
      Kind kind = Kind.require(objects.group("plural"));
      String namespace = Optional.ofNullable(objects.group("namespace")).orElse("");
      String name = objects.group("name");
      if (query.containsKey("watch")) {
        watch(exchange, kind, query);
      } else if (name == null) {
        answer(exchange, Optional.of(list(kind, namespace, query)));
      } else if (exchange.getRequestMethod().equals("PATCH")) {
        writeRate.acquire();
        writes.increment();
        answer(exchange, Optional.of(store.patchStatus(kind.id(namespace, name), body)));
      } else {
        answer(exchange, store.get(kind.id(namespace, name)));
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Leases and Events are kept as they were sent. */
  private Optional<String> other(String method, String path, JsonNode body) {
    if (FIXED.containsKey(path) || method.equals("GET")) {
      return Optional.ofNullable(FIXED.getOrDefault(path, leasesAndEvents.get(path)));
    }
    ObjectNode metadata = body.withObject("/metadata");
    metadata.put("resourceVersion", String.valueOf(System.nanoTime()));
    leasesAndEvents.put(
        method.equals("POST") ? path + "/" + metadata.path("name").asString() : path,
        body.toString());
    return Optional.of(body.toString());
  }

  /** A token to continue with holds the version of the first page, and the place of the next. */
  private String list(Kind kind, String namespace, Map<String, String> query) {
    List<String> token =
        Splitter.on('-').splitToList(query.getOrDefault("continue", store.version() + "-0"));
    int from = Integer.parseInt(token.get(1));
    int limit = Integer.parseInt(requireNonNull(query.get("limit")));
    String only = query.get("fieldSelector");
    List<ObjectId> page =
        only == null
            ? store.inventory().page(kind, namespace, from, limit)
            : List.of(kind.id(namespace, only.substring("metadata.name=".length())));
    String next = only == null && page.size() == limit ? token.get(0) + "-" + (from + limit) : "";
    return page.stream()
        .flatMap(id -> store.get(id).stream())
        .collect(
            joining(
                ",",
                "{\"metadata\":{\"resourceVersion\":\"%s\",\"continue\":\"%s\"},\"items\":["
                    .formatted(token.get(0), next),
                "]}"));
  }

  private void watch(HttpExchange exchange, Kind kind, Map<String, String> query)
      throws IOException, InterruptedException {
    long version = Long.parseLong(requireNonNull(query.get("resourceVersion")));
    long seconds = Long.parseLong(requireNonNull(query.get("timeoutSeconds")));
    long deadline = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    exchange.sendResponseHeaders(200, 0);
    OutputStream out = exchange.getResponseBody();
    while (deadline - System.nanoTime() > 0) {
      out.flush();
      for (FakeApiStorage.Change change : store.after(version, deadline)) {
        version++;
        if (change.kind() == kind) {
          out.write(change.line().getBytes(UTF_8));
        }
      }
    }
    out.write(
        "{\"type\":\"BOOKMARK\",\"object\":{\"metadata\":{\"resourceVersion\":\"%s\"}}}\n"
            .formatted(version)
            .getBytes(UTF_8));
  }

  private static void answer(HttpExchange exchange, Optional<String> json) throws IOException {
    byte[] bytes = json.orElse("{\"message\":\"not found\"}").getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    exchange.sendResponseHeaders(json.isPresent() ? 200 : 404, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private static String discovery() {
    return Stream.concat(
            Kind.SOLAR.stream().map(Kind::plural),
            Stream.of(Kind.RELEASE, Kind.TARGET, Kind.PROFILE)
                .map(kind -> kind.plural() + "/status"))
        .map(name -> "{\"name\":\"" + name + "\"}")
        .collect(joining(",", "{\"resources\":[", "]}"));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
