package dev.grantline.bench;

import com.google.common.base.Verify;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Chromium, driven over the WebDriver protocol. It needs {@code chromedriver} on PATH. */
final class HeadlessBrowser implements AutoCloseable {
  private static final String UNTIL_DRAWN =
      """
      const done = arguments[0];
      const look = () => document.querySelector('#content:not([aria-busy]) .panel')
        ? requestAnimationFrame(() => setTimeout(() => done({
            millis: performance.now(),
            bytes: performance.getEntriesByType('resource').reduce((sum, it) => sum + it.decodedBodySize, 0),
            failure: document.querySelector('.failure')?.textContent ?? ''})))
        : setTimeout(look, 10);
      look();""";

  /** From the start of the navigation to the first frame with the answer. */
  record Load(double seconds, long bytes) {}

  private final HttpClient client = HttpClient.newHttpClient();
  private final String session;

  HeadlessBrowser(Testbed site) throws Exception {
    int port = Loopback.freePort();
    site.start(
        new ProcessBuilder("chromedriver", "--port=" + port, "--silent")
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD));
    String driver = "http://" + Loopback.HOST + ":" + port;
    Measurements.await("chromedriver", () -> isUp(driver));
    Map<String, Object> options =
        Map.of(
            "goog:chromeOptions",
            Map.of(
                "args",
                List.of(
                    "--headless",
                    "--no-sandbox",
                    "--disable-gpu",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--window-size=1280,900")));
    session =
        driver
            + "/session/"
            + call(
                    "POST",
                    driver + "/session",
                    Map.of("capabilities", Map.of("alwaysMatch", options)))
                .path("sessionId")
                .asString();
  }

  /** Loads the page anew, as following a link from elsewhere does. */
  Load open(String address) throws IOException, InterruptedException {
    call("POST", session + "/url", Map.of("url", "about:blank"));
    call("POST", session + "/url", Map.of("url", address));
    JsonNode drawn =
        call("POST", session + "/execute/async", Map.of("script", UNTIL_DRAWN, "args", List.of()));
    Verify.verify(drawn.path("failure").asString().isEmpty(), "%s: %s", address, drawn);
    return new Load(drawn.path("millis").asDouble() / 1e3, drawn.path("bytes").asLong());
  }

  private boolean isUp(String driver) {
    try {
      return call("GET", driver + "/status", Map.of()).path("ready").asBoolean();
    } catch (IOException | InterruptedException notYet) {
      return false;
    }
  }

  @CanIgnoreReturnValue
  private JsonNode call(String method, String url, Object body)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url))
            .version(HttpClient.Version.HTTP_1_1)
            .method(
                method,
                HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)))
            .build();
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    Verify.verify(response.statusCode() == 200, "%s: %s", url, response.body());
    return JsonMapper.shared().readTree(response.body()).path("value");
  }

  @Override
  public void close() throws IOException, InterruptedException {
    call("DELETE", session, Map.of());
  }
}
