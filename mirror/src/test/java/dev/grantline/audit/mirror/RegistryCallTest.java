package dev.grantline.audit.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.grantline.audit.mirror.RegistryConnection.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server answers with the status that the path names, and echoes the request's body. */
class RegistryCallTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private RegistryConnection connection;

  @BeforeEach
  void serve() throws IOException, URISyntaxException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    server = HttpServer.create(new InetSocketAddress(loopback, 0), 0);
    server.createContext("/", this::echo);
    server.start();
    int port = server.getAddress().getPort();
    URI url = new URI("http", "token", loopback.getHostAddress(), port, "/", null, null);
    connection = new RegistryConnection(url.toString(), null, null);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @ValueSource(ints = {200, 401, 404, 409, 500})
  void aPostIsSentOnceAndItsAnswerIsReadWhateverTheStatus(int status) throws InterruptedException {
    Reply reply = connection.call("/" + status, Map.of("message", "grüß"));

    assertThat(reply.status()).isEqualTo(status);
    assertThat(reply.body().path("message").stringValue()).isEqualTo("grüß");
    assertThat(requests).containsExactly("POST /" + status + " Bearer token");
  }

  @Test
  void aRedirectIsNotFollowed() throws InterruptedException {
    Reply reply = connection.call("/307", null);

    assertThat(reply.status()).isEqualTo(307);
    assertThat(reply.body().isMissingNode()).isTrue();
    assertThat(requests).containsExactly("GET /307 Bearer token");
  }

  @Test
  void aCallThatIsGivenUpStopsReadingAnEndlessAnswer() throws Exception {
    Thread caller = Thread.currentThread();
    CompletableFuture<IOException> hungUp = new CompletableFuture<>();
    server.createContext(
        "/endless",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          caller.interrupt();
          try {
            while (true) {
              exchange.getResponseBody().write(' ');
              exchange.getResponseBody().flush();
            }
          } catch (IOException e) {
            hungUp.complete(e);
          }
        });

    assertThatThrownBy(() -> connection.call("/endless", null))
        .isInstanceOf(InterruptedException.class);

    assertThat(hungUp).succeedsWithin(Duration.ofSeconds(30));
  }

  private void echo(HttpExchange exchange) throws IOException {
    try (exchange) {
      String path = exchange.getRequestURI().getPath();
      String authorization = exchange.getRequestHeaders().getFirst("Authorization");
      requests.add(exchange.getRequestMethod() + " " + path + " " + authorization);
      byte[] body = exchange.getRequestBody().readAllBytes();
      exchange.getResponseHeaders().set("Location", "/200");
      exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"registry\"");
      exchange.sendResponseHeaders(Integer.parseInt(path.substring(1)), body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
