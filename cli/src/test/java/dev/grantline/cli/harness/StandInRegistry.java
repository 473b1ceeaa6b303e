package dev.grantline.cli.harness;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.grantline.audit.api.internal.SelfSignedCertificate;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.json.JsonMapper;

/** Four calls of the Schema Registry's REST API, with their documented answers and errors. */
public final class StandInRegistry implements AutoCloseable {
  /** Wider than two bytes, so that a wrong byte order shows. */
  private static final int FIRST_ID = 100_001;

  private static final Pattern SUBJECT = Pattern.compile("/subjects/([^/]+)(.*)");

  /** A schema under a subject. */
  public record Version(String subject, int id, String schema) {}

  private record Reply(int status, Object body) {
    static Reply error(int code, String message) {
      return new Reply(code / 100, Map.of("error_code", code, "message", message));
    }
  }

  private final List<Version> versions = new ArrayList<>();
  private final HttpServer server;
  private final String authorization;
  private volatile boolean down;

  /** Plain HTTP, open to all. */
  public StandInRegistry() throws IOException {
    this(HttpServer.create(), null);
  }

  /** HTTPS, for callers that send one Authorization header. */
  public StandInRegistry(SelfSignedCertificate certificate, String authorization)
      throws IOException {
    this(secured(certificate), authorization);
  }

  private StandInRegistry(HttpServer server, String authorization) throws IOException {
    this.server = server;
    this.authorization = authorization;
    server.bind(new InetSocketAddress(InetAddresses.forString(Loopback.HOST), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  public String url() {
    return "%s://%s:%d"
        .formatted(
            server instanceof HttpsServer ? "https" : "http",
            Loopback.HOST,
            server.getAddress().getPort());
  }

  public void setDown(boolean down) {
    this.down = down;
  }

  public synchronized Version register(String subject, String schema) {
    versions.add(new Version(subject, FIRST_ID + versions.size(), schema));
    return versions.get(versions.size() - 1);
  }

  public synchronized List<Version> versions() {
    return List.copyOf(versions);
  }

  private static HttpsServer secured(SelfSignedCertificate certificate) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(certificate.serverContext()));
    return server;
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      String schema =
          JsonMapper.shared().readTree(exchange.getRequestBody()).path("schema").stringValue("");
      Reply reply;
      if (down) {
        reply = Reply.error(50001, "Error in the backend data store");
      } else if (authorization != null
          && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
        reply = Reply.error(40101, "Unauthorized");
      } else {
        reply = answer(exchange.getRequestMethod(), exchange.getRequestURI().getPath(), schema);
      }
      byte[] body = JsonMapper.shared().writeValueAsBytes(reply.body());
      exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private Reply answer(String method, String path, String schema) {
    Matcher subject = SUBJECT.matcher(path);
    if (!subject.matches()) {
      return last(
          versions().stream().filter(one -> path.equals("/schemas/ids/" + one.id())).toList());
    }
    List<Version> own =
        versions().stream().filter(one -> one.subject().equals(subject.group(1))).toList();
    List<Version> same = own.stream().filter(one -> one.schema().equals(schema)).toList();
    return switch (method + " " + subject.group(2)) {
      case "POST " -> own.isEmpty() ? Reply.error(40401, "Subject not found") : last(same);
      case "GET /versions/latest" ->
          own.isEmpty() ? Reply.error(40401, "Subject not found") : last(own);
      case "POST /versions" ->
          new Reply(
              200,
              Map.of(
                  "id", (same.isEmpty() ? register(subject.group(1), schema) : same.get(0)).id()));
      default -> Reply.error(40500, "Method not allowed");
    };
  }

  private static Reply last(List<Version> found) {
    return found.isEmpty()
        ? Reply.error(40403, "Schema not found")
        : new Reply(200, found.get(found.size() - 1));
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
