package dev.grantline.cli.api;

import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ObjectArrays;
import dev.grantline.audit.Json;
import dev.grantline.audit.api.ApiClient;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.kube.Threads;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The API without sign-in. */
@EndToEnd
@NeedsKubernetes
class ApiIT {
  private static final String CLUSTER = "+1+1";

  private static Installation grantline;
  private static TestCluster hub;
  private static GrantlineProcess run;
  private static ApiCaller caller;
  private static ThreeTenants rollout;
  private static String revocation;
  private static boolean cachedUnasked;

  @BeforeAll
  static void start(Installation installation, TestCluster shared) {
    grantline = installation;
    hub = shared;
    rollout = ThreeTenants.in(hub);
    hub.patch(
        rollout.registryGrant(),
        "{metadata: {annotations: {'grantline.dev/expires-at': '2999-01-01T00:00:00Z'}}}");
    run = grantline.run(hub, "--write=none", "--cluster=" + CLUSTER + "=" + TestCluster.NAME);
    hub.delete(rollout.versionGrant());
    eventually(() -> assertThat(grantline.records().alerts()).hasSize(1));
    revocation = grantline.records().alerts().get(0).path("id").asString();
    cachedUnasked = Files.exists(run.dataDir().resolve("cache"));
    caller = ApiCaller.of(run).hasty();
  }

  @Test
  void nothingIsIndexedUntilSomeoneAsks() {
    assertThat(cachedUnasked).isFalse();
    assertThat(caller.items("access")).isNotEmpty();
    assertThat(run.dataDir().resolve("cache")).isNotEmptyDirectory();
  }

  @Test
  void theCommandLineGetsFromAServerWhatItGetsFromKafka() {
    Object[] question = {"audit", "explain", "Release/app", "-n", rollout.provider(), "-o=json"};
    GrantlineProcess direct = grantline.start(question);
    GrantlineProcess remote =
        grantline.start(ObjectArrays.concat(question, "--server=" + run.url()));

    assertThat(remote.awaitExit().json().path("items"))
        .hasSize(1)
        .isEqualTo(direct.awaitExit().json().path("items"))
        .isEqualTo(
            caller
                .json("explain?object=Release/app&namespace=" + rollout.provider())
                .path("items"));
  }

  @Test
  void everyAnswerSurvivesTheClientAndIsWhatTheDocumentDescribes() {
    OpenApi document = new OpenApi(caller);
    // Side by side, since the client waits for a heartbeat each time.
    List<CompletableFuture<Void>> checks =
        Question.ALL.stream()
            .map(
                question ->
                    CompletableFuture.runAsync(() -> check(question, document), Threads.SHARED))
            .toList();
    checks.forEach(CompletableFuture::join);
    for (String route : List.of("status", "fleet", "pulse", "inventory", "whoami")) {
      document.assertDescribes(route, caller.json(route));
    }
    for (String route : document.routes()) {
      String taken =
          caller.refusal(400, route + "?nonsense=1").replaceAll(".* takes (none)?|\\.$", "");
      assertThat(Splitter.on(", ").omitEmptyStrings().split(taken))
          .as(route)
          .containsExactlyInAnyOrderElementsOf(document.parameters(route));
    }
  }

  private static void check(Question<?> question, OpenApi document) {
    ApiClient client = new ApiClient(run.url(), null, null);
    Terms terms = new Terms(Instant.now());
    Map.of("id", revocation, "namespace", rollout.user(), "object", "Target/east", "text", "east")
        .forEach(
            (name, value) ->
                terms.with(name, document.required(question.name()).contains(name) ? value : null));
    terms.with("until", question.equals(Question.TIMELINE) ? Instant.now() : null);
    String query = terms.entries().stream().map(Object::toString).collect(joining("&"));
    // A verdict depends on gaps, so this waits for a heartbeat as the client does.
    JsonNode reply = ApiCaller.of(run).json(question.name() + "?" + query);

    assertThat(reply.path("items")).as(question.name()).isNotEmpty();
    document.assertDescribes(question.name(), reply);
    assertThat(
            Json.MAPPER.readTree(
                Json.MAPPER.writeValueAsString(client.ask(question, terms).items())))
        .isEqualTo(reply.path("items"));
  }

  @Test
  void pagesSpeakOfOneTimeWhileTheLogGrows() {
    String tenant = hub.namespace("tenant");
    ObjectId version = Kind.COMPONENT_VERSION.id(hub.namespace("library"), "v1");
    ObjectId grant =
        hub.create(
            grant(
                version.getNamespace(), "versions", Kind.COMPONENT_VERSION, tenant, Kind.RELEASE));
    IntStream.range(0, 7).forEach(i -> hub.create(release(tenant, "app-" + i, version)));
    String question = "access?limit=3&namespace=" + tenant;
    eventually(() -> assertThat(caller.items("access?namespace=" + tenant)).hasSize(7));

    JsonNode page = caller.json(question);
    String cursor = page.path("next").asString();
    try (ApiCaller.Following stream = caller.follow("watch?namespace=" + tenant)) {
      hub.create(release(tenant, "late", version));
      eventually(() -> assertThat(stream.changes()).hasSize(1));
      hub.delete(grant);
      eventually(() -> assertThat(stream.changes()).hasSize(9));
      assertThat(stream.changes().stream().skip(1))
          .allMatch(item -> item.path("change").asString().equals("Revoked"));
    }
    List<JsonNode> items = new ArrayList<>(page.path("items").values());
    while (page.has("next")) {
      page = caller.json(question + "&cursor=" + page.path("next").asString());
      items.addAll(page.path("items").values());
    }

    assertThat(items)
        .map(item -> item.at("/from/name").asString())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 7).mapToObj(i -> "app-" + i).toList());
    assertThat(caller.items(question)).isEmpty();
    assertThat(caller.refusal(400, "history?cursor=" + cursor)).contains("another question");
  }

  @Test
  void aDownloadKeepsFormulasAsText() {
    HttpResponse<String> csv =
        caller.get("access?format=csv&zone=Asia/Tokyo&kind=Registry&namespace=" + rollout.user());

    assertThat(csv.headers().firstValue("Content-Disposition"))
        .contains("attachment; filename=\"grantline-access.csv\"");
    assertThat(csv.body())
        .matches(
            "cluster,from,to,since,until,grants,.*\r\n'\\+1\\+1,Target .*\\+09:00,,registries,.*\r\n");
  }

  @ParameterizedTest
  @CsvSource({
    "access?at=03/04/2024, 400, is not a time",
    "access?at=1h&since=2h, 400, either",
    "access?since=1h&until=2h, 400, Swap them",
    "access?namespace=, 400, is empty",
    "access?namespace=a&namespace=b, 400, given 2 times",
    "access?kind=Pod, 400, not a kind",
    "access?cluster=hbu, 400, hbu",
    "access?limit=10001, 400, from 1 to 10000",
    "access?cursor=e30, 400, not a cursor",
    "access?format=xml, 400, json or csv",
    "access?zone=Mars, 400, not a time zone",
    "status?zone=Mars, 400, not a time zone",
    "watch?zone=Mars, 400, not a time zone",
    "unused?for=soon, 400, not a duration",
    "explain?object=Release/app, 400, namespace",
    "explain?object=Release/none&namespace=none, 404, never seen",
    "revocation?id=none, 404, no revocation",
    "acess, 404, openapi.json"
  })
  void aMistakeIsNamed(String path, int status, String reason) {
    assertThat(caller.refusal(status, path)).contains(reason);
  }

  @Test
  void onlyTheServersLogSaysWhereItsCacheFails() throws IOException {
    assertThat(caller.items("access")).isNotEmpty();
    Path cache = run.dataDir().resolve("cache");
    Path aside = Files.move(cache, cache.resolveSibling("aside"));
    Files.createFile(cache);
    try {
      assertThat(caller.refusal(503, "access")).contains("its log").doesNotContain("/");
      assertThat(run.log()).contains("Cannot keep a cache in " + cache);
    } finally {
      Files.delete(cache);
      Files.move(aside, cache);
    }
  }

  @Test
  void anotherHostNameGetsOnlyTheProbes() throws IOException {
    for (String path : List.of("/", "/page/app.js", "/api/v1/access", "/api/v1/openapi.json")) {
      assertThat(statusLine(path, "grantline.example")).as(path).contains(" 403 ");
      assertThat(statusLine(path, "localhost:8080")).as(path).contains(" 200 ");
    }
    for (String path : List.of("/healthz", "/readyz", "/metrics")) {
      assertThat(statusLine(path, "grantline.example")).as(path).contains(" 200 ");
    }
  }

  /** The JDK's client lets nobody set the Host header. */
  private static String statusLine(String path, String host) throws IOException {
    URI server = URI.create(run.url());
    try (Socket socket = new Socket(server.getHost(), server.getPort())) {
      socket
          .getOutputStream()
          .write("GET %s HTTP/1.1\r\nHost: %s\r\n\r\n".formatted(path, host).getBytes(UTF_8));
      return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    }
  }
}
