package dev.grantline.kube;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** An HTTP server that answers as a test says, and a client of it. JSON may use single quotes. */
final class LoopbackServer implements AutoCloseable {
  private final HttpServer server;

  LoopbackServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setExecutor(Threads.SHARED);
    server.start();
  }

  Api connect() {
    Config config = Config.empty();
    config.setMasterUrl("http://localhost:" + server.getAddress().getPort());
    return new Api(config);
  }

  void serve(HttpHandler script) {
    server.createContext("/", script);
  }

  static void answer(HttpExchange call, int status, String body) throws IOException {
    call.sendResponseHeaders(status, 0);
    write(call, body);
    call.close();
  }

  static void write(HttpExchange call, String json) throws IOException {
    call.getResponseBody().write(json.replace('\'', '"').getBytes(ISO_8859_1));
    call.getResponseBody().flush();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
