package dev.grantline.cli.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.cli.harness.ProxyFault.Answer;
import dev.grantline.cli.harness.ProxyFault.Passage;
import dev.grantline.cli.harness.ProxyFault.Request;
import dev.grantline.cli.local.Loopback;
import dev.grantline.kube.Threads;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Stands on loopback in front of a hub's API server, and passes on all that no fault stops. */
public final class FaultProxy implements AutoCloseable {
  private final String upstream;
  private final HttpClient client;
  private final HttpServer server;
  private final List<ProxyFault> faults = new CopyOnWriteArrayList<>();
  private final Map<InputStream, Request> watches = new ConcurrentHashMap<>();
  private final Set<String> tokens = ConcurrentHashMap.newKeySet();

  public FaultProxy(TestCluster hub) {
    Config config = hub.cluster().client().getConfiguration();
    upstream = config.getMasterUrl().replaceAll("/$", "");
    client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(
                Unchecked.get(() -> SSLUtils.sslContext(null, SSLUtils.trustManagers(config))))
            .build();
    System.setProperty("sun.net.httpserver.nodelay", "true");
    server =
        Unchecked.get(
            () -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
    server.createContext("/", this::handle);
    server.setExecutor(Threads.SHARED);
    server.start();
  }

  /** The {@code cluster} of a kubeconfig that leads here. */
  public String cluster() {
    return "{server: 'http://%s:%d'}".formatted(Loopback.HOST, server.getAddress().getPort());
  }

  public boolean hasSeen(String token) {
    return tokens.contains(token);
  }

  /** Applies to the watches that are open, too. */
  public ProxyFault inject(Predicate<Request> applies, ProxyFault.Effect effect) {
    ProxyFault fault = new ProxyFault(applies, effect);
    faults.add(fault);
    if (effect instanceof Answer) {
      endWatches(applies);
    }
    return fault;
  }

  /** Ends some watches early and in good order, as a server does when it shuts down. */
  public void endWatches(Predicate<Request> which) {
    watches.forEach(
        (events, request) -> {
          if (which.test(request) && watches.remove(events) != null) {
            Unchecked.get(
                () -> {
                  events.close();
                  return events;
                });
          }
        });
  }

  /** An exception drops the connection. */
  private void handle(HttpExchange exchange) throws IOException {
    Request request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getRawPath(),
            requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""),
            header(exchange, "Authorization").replace("Bearer ", ""),
            System.nanoTime());
    tokens.add(request.token());
    byte[] body = exchange.getRequestBody().readAllBytes();
    Optional<ProxyFault> fault = faultFor(request);
    fault.ifPresent(found -> found.strike(request));
    if (fault.isPresent() && fault.get().effect() instanceof Answer answer) {
      answer.headers().forEach(exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(answer.status(), 0);
      exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
    } else {
      stallIfSwallowed(request);
      forward(exchange, request, body);
    }
    exchange.close();
  }

  private void forward(HttpExchange exchange, Request request, byte[] body) throws IOException {
    String query =
        faultFor(request).filter(fault -> fault.effect() == Passage.FORGOTTEN).isPresent()
            ? request.query().replaceFirst("resourceVersion=\\d+", "resourceVersion=1")
            : request.query();
    HttpRequest.Builder forwarded =
        HttpRequest.newBuilder(URI.create(upstream + request.path() + "?" + query))
            .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(body));
    for (String name : List.of("Accept", "Authorization", "Content-Type", "User-Agent")) {
      if (!header(exchange, name).isEmpty()) {
        forwarded.header(name, header(exchange, name));
      }
    }
    HttpResponse<InputStream> response =
        Unchecked.get(
            () -> client.send(forwarded.build(), HttpResponse.BodyHandlers.ofInputStream()));
    exchange.sendResponseHeaders(response.statusCode(), 0);
    try (InputStream answer = response.body()) {
      if (request.isWatch()) {
        relay(answer, exchange, request);
      } else {
        answer.transferTo(exchange.getResponseBody());
      }
    }
  }

  private void relay(InputStream events, HttpExchange exchange, Request request)
      throws IOException {
    watches.put(events, request);
    try {
      exchange.getResponseBody().flush();
      BufferedReader lines = new BufferedReader(new InputStreamReader(events, UTF_8));
      // Once one event is dropped, so are the rest: a watch can be behind, but never skips.
      boolean behind = false;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        stallIfSwallowed(request);
        behind |= faultFor(request).filter(fault -> fault.effect() instanceof Passage).isPresent();
        if (!behind || (line.startsWith("{\"type\":\"ERROR\"") && !runsOut(request))) {
          exchange.getResponseBody().write((line + "\n").getBytes(UTF_8));
          exchange.getResponseBody().flush();
        }
      }
      stallIfSwallowed(request);
      if (runsOut(request)) {
        Uninterruptibles.sleepUninterruptibly(request.timeLeft());
      }
    } catch (IOException e) {
      boolean endedOnPurpose = !watches.containsKey(events);
      if (!endedOnPurpose) {
        throw e;
      }
    } finally {
      watches.remove(events);
    }
  }

  private boolean runsOut(Request request) {
    return faultFor(request).filter(fault -> fault.effect() == Passage.RUNS_OUT).isPresent();
  }

  private void stallIfSwallowed(Request request) throws IOException {
    Optional<ProxyFault> fault =
        faultFor(request).filter(found -> found.effect() == Passage.SWALLOWED);
    if (fault.isPresent()) {
      fault.get().awaitEnd();
      throw new IOException("swallowed");
    }
  }

  private Optional<ProxyFault> faultFor(Request request) {
    return faults.stream().filter(fault -> fault.appliesTo(request)).findFirst();
  }

  private static String header(HttpExchange exchange, String name) {
    return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
  }

  @Override
  public void close() {
    faults.forEach(ProxyFault::close);
    endWatches(request -> true);
    server.stop(0);
  }
}
