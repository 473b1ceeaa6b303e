package dev.grantline.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToIntFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A receiver of notifications that keeps every request, and answers as a test tells it to. */
public final class Webhook implements AutoCloseable {
  /** A request, and the status with which it was answered. */
  public record Request(Headers headers, String body, Instant time, int status) {
    public JsonNode json() {
      return JsonMapper.shared().readTree(body);
    }
  }

  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server;
  private volatile ToIntFunction<String> status = body -> 200;

  public Webhook() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          int answer = status.applyAsInt(body);
          requests.add(new Request(exchange.getRequestHeaders(), body, Instant.now(), answer));
          if (answer == 429) {
            exchange.getResponseHeaders().add("Retry-After", "2");
          }
          exchange.sendResponseHeaders(answer, -1);
          exchange.close();
        });
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://%s:%d/hook".formatted(Loopback.HOST, server.getAddress().getPort());
  }

  /** Chooses each answer by the request's body. A 429 asks for two seconds of rest. */
  public void answer(ToIntFunction<String> choice) {
    status = choice;
  }

  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** Each accepted CloudEvent as its type and its grant's name, such as "opening versions". */
  public List<String> accepted() {
    return requests.stream()
        .filter(request -> request.status() == 200)
        .map(Request::json)
        .map(
            event ->
                event.at("/type").asString().replaceAll("dev.grantline.|.v1", "")
                    + " "
                    + event.at("/data/grant/name").asString())
        .toList();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
