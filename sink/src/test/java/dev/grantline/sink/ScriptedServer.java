package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Lists the objects that a test gave it, and records writes without making them. */
final class ScriptedServer implements AutoCloseable {
  final Api api;
  final Map<ObjectId, String> objects = new ConcurrentHashMap<>();
  final Map<Kind, Integer> errors = new ConcurrentHashMap<>();
  final List<String> lists = new CopyOnWriteArrayList<>();
  final List<String> writes = new CopyOnWriteArrayList<>();
  volatile Runnable duringList = () -> {};

  private final HttpServer server;

  ScriptedServer(Path directory) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    Path kubeconfig =
        Files.writeString(
            directory.resolve("kubeconfig"),
            """
            apiVersion: v1
            kind: Config
            clusters: [{name: c, cluster: {server: "http://localhost:%d"}}]
            users: [{name: c, user: {token: none}}]
            contexts: [{name: c, context: {cluster: c, user: c}}]
            """
                .formatted(server.getAddress().getPort()));
    api = new Cluster("c", new Kubeconfig(kubeconfig), "c").connect();
  }

  void put(ObjectId id, String fields) {
    objects.put(id, SampleObjects.object(id, fields).toString());
  }

  private void answer(HttpExchange call) throws IOException {
    String path = call.getRequestURI().getPath();
    String body = "{}";
    if (call.getRequestMethod().equals("GET")) {
      lists.add(path);
      duringList.run();
      body = list(path, requireNonNullElse(call.getRequestURI().getQuery(), ""));
    } else {
      writes.add(
          call.getRequestMethod() + " " + new String(call.getRequestBody().readAllBytes(), UTF_8));
    }
    int status =
        errors.entrySet().stream()
            .filter(error -> path.contains("/" + error.getKey().plural()))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(200);
    call.getResponseHeaders().add("Connection", "close");
    call.sendResponseHeaders(status, 0);
    call.getResponseBody().write(body.getBytes(UTF_8));
    call.close();
  }

  private String list(String path, String query) {
    return objects.keySet().stream()
        .filter(id -> isUnder(path, id))
        .filter(id -> !query.contains("name=") || query.contains("name=" + id.getName() + "&"))
        .map(objects::get)
        .collect(joining(",", "{\"metadata\": {\"resourceVersion\": \"9\"}, \"items\": [", "]}"));
  }

  private static boolean isUnder(String path, ObjectId id) {
    Kind kind = Kind.of(id).orElseThrow();
    return path.equals(Api.path(kind)) || path.equals(Api.path(kind, id.getNamespace()));
  }

  @Override
  public void close() {
    api.close();
    server.stop(0);
  }
}
