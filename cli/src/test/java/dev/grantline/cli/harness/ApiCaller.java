package dev.grantline.cli.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.grantline.kube.Threads;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Someone who uses the API of one server. Paths start after {@code /api/v1/}. */
public record ApiCaller(String server, HttpClient client, Map<String, String> headers) {
  private static final HttpClient PLAIN = HttpClient.newHttpClient();

  /** An open stream, and the lines that it has brought. */
  public record Following(List<String> lines, Stream<String> source) implements AutoCloseable {
    public List<JsonNode> changes() {
      List<String> all = List.copyOf(lines);
      return IntStream.range(1, all.size())
          .filter(i -> all.get(i - 1).equals("event: change"))
          .mapToObj(i -> JsonMapper.shared().readTree(all.get(i).substring("data: ".length())))
          .toList();
    }

    @Override
    public void close() {
      source.close();
    }
  }

  public static ApiCaller of(GrantlineProcess server) {
    return new ApiCaller(server.url(), PLAIN, Map.of());
  }

  public ApiCaller with(String header, String value) {
    return new ApiCaller(
        server,
        client,
        ImmutableMap.<String, String>builder()
            .putAll(headers)
            .put(header, value)
            .buildKeepingLast());
  }

  public ApiCaller bearing(String token) {
    return with("Authorization", "Bearer " + token);
  }

  /** One who waits for no heartbeat. */
  public ApiCaller hasty() {
    return with("Prefer", "wait=0");
  }

  public HttpResponse<String> get(String path) {
    return send(path, HttpResponse.BodyHandlers.ofString());
  }

  /** Asserts success. */
  public JsonNode json(String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    return JsonMapper.shared().readTree(response.body());
  }

  public List<JsonNode> items(String path) {
    return json(path).path("items").valueStream().toList();
  }

  /** Asserts a status, and returns the reason that came with it. */
  public String refusal(int status, String path) {
    HttpResponse<String> response = get(path);
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(status);
    return JsonMapper.shared().readTree(response.body()).required("error").asString();
  }

  /** Returns once the first batch, or a refusal, is there. */
  public Following follow(String path) {
    Following following =
        new Following(
            new CopyOnWriteArrayList<>(), send(path, HttpResponse.BodyHandlers.ofLines()).body());
    Future<?> reading =
        Threads.SHARED.submit(() -> following.source().forEach(following.lines()::add));
    Waiting.waiting()
        .pollInterval(Duration.ofMillis(5))
        .until(() -> reading.isDone() || following.lines().contains(":"));
    return following;
  }

  private <T> HttpResponse<T> send(String path, HttpResponse.BodyHandler<T> body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(server + "/api/v1/" + path)).timeout(Waiting.LIMIT);
    headers.forEach(request::header);
    return Unchecked.get(() -> client.send(request.build(), body));
  }
}
