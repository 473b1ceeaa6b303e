package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Throwables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.Json;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.internal.HttpSender;
import dev.grantline.audit.internal.HttpSender.ResponseReader;
import dev.grantline.audit.model.Holdings;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;

/** The client of the HTTP API. It returns the same answers as queries on a local cache. */
public final class ApiClient {

  /** A server's first answer waits until it has read the whole log. */
  private static final Duration SILENCE = Duration.ofMinutes(10);

  /**
   * How to sign in.
   *
   * @param token asked for at each request, since a file's may be rotated
   * @param clusters those that it is for
   */
  public record Credentials(Supplier<String> token, List<String> clusters) {}

  /** Receives each batch of a watch. Returns false to end it. */
  public interface Listener {
    boolean hear(Answer<HistoryItem> news);
  }

  private final String server;
  private final @Nullable Credentials credentials;
  private final HttpSender http;

  /** If {@code trust} is null, it trusts the JVM's certificate authorities. */
  public ApiClient(
      String server, @Nullable Credentials credentials, @Nullable SSLSocketFactory trust) {
    URI uri =
        HttpSender.parseUrl(server)
            .filter(url -> url.getPort() <= 0xffff && server.matches("[^@?#]+"))
            .orElseThrow(
                () -> new Problem("--server takes a URL such as https://grantline.example:9464."));
    boolean local =
        uri.getHost().equals("localhost") || LoopbackOnlyGuard.isLoopback(uri.getHost());
    if (credentials != null && uri.getScheme().equals("http") && !local) {
      throw new Problem("A token would reach %s unencrypted. Use https.".formatted(server));
    }
    this.server = server.replaceAll("/+$", "");
    this.credentials = credentials;
    this.http = new HttpSender(trust, SILENCE);
  }

  /** The whole answer, from as many pages as it takes. */
  public <T> Answer<T> ask(Question<T> question, Terms terms) {
    String path =
        question.name()
            + "?limit="
            + QuestionHandler.MAX_LIMIT
            + "&"
            + query(terms.entries().stream());
    AnswerPage<T> first = page(path, question.item());
    List<T> items = new ArrayList<>(first.items());
    for (AnswerPage<T> last = first; last.next() != null; items.addAll(last.items())) {
      last = page(path + "&cursor=" + last.next(), question.item());
    }
    return new Answer<>(items, first.gaps(), first.notes());
  }

  public List<ClusterStatus> status(Terms terms) {
    return page("status?" + query(terms.entries().stream()), ClusterStatus.class).items();
  }

  /** Each cluster's objects. A note warns if the caller may not see every cluster. */
  public Answer<Holdings> inventory(Terms terms) {
    AnswerPage<EncodedInventory> reply =
        page("inventory?" + query(terms.entries().stream()), EncodedInventory.class);
    return new Answer<>(
        reply.items().stream().map(EncodedInventory::unpack).toList(), List.of(), reply.notes());
  }

  /** Returns when the listener has had enough, and throws when the stream ends. */
  public void watch(Terms terms, Listener listener) {
    get("watch?" + query(terms.entries().stream()), (status, body) -> follow(body, listener));
  }

  /** The server ends each batch with an empty comment. */
  private boolean follow(InputStream body, Listener listener) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8));
    Answer<HistoryItem> batch = emptyBatch();
    String event = "";
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      if (line.startsWith("event: ")) {
        event = line.substring("event: ".length());
      } else if (line.startsWith("data: ")) {
        String data = line.substring("data: ".length());
        switch (event) {
          case "change" -> batch.items().add(Json.MAPPER.readValue(data, HistoryItem.class));
          case "gap" -> batch.gaps().add(Json.MAPPER.readValue(data, BlindSpot.class));
          case "note" -> batch.notes().add(Json.MAPPER.readValue(data, String.class));
          case "error" -> throw new Problem(Json.MAPPER.readTree(data).path("error").asString());
          default -> {}
        }
      } else if (line.equals(":")) {
        if (!listener.hear(batch)) {
          return true;
        }
        batch = emptyBatch();
      }
    }
    throw new Problem("The server at %s ended the stream.".formatted(server));
  }

  private static Answer<HistoryItem> emptyBatch() {
    return new Answer<>(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  }

  private <T> AnswerPage<T> page(String path, Class<T> item) {
    JavaType type = Json.MAPPER.getTypeFactory().constructParametricType(AnswerPage.class, item);
    AnswerPage<T> reply = get(path, (status, body) -> Json.MAPPER.readValue(body, type));
    if (reply.items() == null) {
      throw notOurApi(200);
    }
    return reply;
  }

  @CanIgnoreReturnValue
  private <T> T get(String path, ResponseReader<T> reader) {
    try {
      return http.send(
          server + ApiRoute.BASE + path,
          headers(),
          null,
          (status, body) -> read(status, body, reader));
    } catch (SSLException e) {
      throw new Problem(
          "The TLS handshake with %s failed (%s). Check --server, and name its certificate authority with --server-ca."
              .formatted(server, Throwables.getRootCause(e).getMessage()),
          e);
    } catch (IOException e) {
      throw new Problem(
          "The server at %s did not answer in full (%s). Check --server, and that `run` or `serve` listens there."
              .formatted(server, e.getMessage()),
          e);
    }
  }

  private <T> T read(int status, InputStream body, ResponseReader<T> reader) throws IOException {
    try {
      if (status == 200) {
        return reader.read(status, body);
      }
      JsonNode error = Json.MAPPER.readTree(body).get("error");
      throw error == null ? notOurApi(status) : new Problem(error.asString(""));
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      throw notOurApi(status);
    }
  }

  private Multimap<String, String> headers() {
    Multimap<String, String> headers = LinkedListMultimap.create();
    headers.put("Accept", "application/json, text/event-stream");
    headers.put("Accept-Encoding", "gzip");
    if (credentials != null) {
      headers.put("Authorization", "Bearer " + credentials.token().get());
      credentials.clusters().forEach(name -> headers.put(ApiRequest.CLUSTER_HEADER, encode(name)));
    }
    return headers;
  }

  private Problem notOurApi(int status) {
    return new Problem(
        "The answer from %s (status %d) is not that of Grantline's API. Check that --server is the address of `run` or `serve`."
            .formatted(server, status));
  }

  static String query(Stream<Map.Entry<String, String>> terms) {
    return terms.map(term -> term.getKey() + "=" + encode(term.getValue())).collect(joining("&"));
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8);
  }
}
