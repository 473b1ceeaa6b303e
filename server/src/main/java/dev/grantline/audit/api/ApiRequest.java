package dev.grantline.audit.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.Json;
import dev.grantline.audit.Refusal;
import dev.grantline.audit.api.internal.BearerToken;
import dev.grantline.audit.model.SharedModel;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.question.Terms;
import dev.grantline.audit.signin.SignIn;
import dev.grantline.schemas.Problem;
import io.javalin.http.Context;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One signed-in request. Handlers query through it, and so see only what the caller may. */
final class ApiRequest {
  static final String CLUSTER_HEADER = "Grantline-Cluster";
  private static final int DEFAULT_LIMIT = 1_000;

  private final Context http;
  private final @Nullable SignIn signIn;
  private final SharedModel model;
  private final BooleanSupplier sameTopics;
  private final Instant began = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final List<Map.Entry<String, String>> parameters = new ArrayList<>();

  /** Signs in before all else, so that a stranger learns nothing and costs no catch-up. */
  ApiRequest(
      Context http,
      List<String> accepted,
      @Nullable SignIn signIn,
      SharedModel model,
      BooleanSupplier sameTopics) {
    this.sameTopics = sameTopics;
    this.http = http;
    this.signIn = signIn;
    this.model = model;
    caller();
    // Javalin would drop a parameter that it cannot decode, and so widen the answer in silence.
    for (String pair :
        Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(http.queryString()))) {
      List<String> parts = Splitter.on('=').limit(2).splitToList(pair);
      String name = decode(parts.get(0));
      if (!accepted.contains(name)) {
        throw new Problem(
            "There is no parameter \"%s\" here. This route takes %s."
                .formatted(name, accepted.isEmpty() ? "none" : String.join(", ", accepted)));
      }
      if (parts.size() < 2 || parts.get(1).isEmpty()) {
        throw new Problem("%s is empty. Give it a value, or leave it out.".formatted(name));
      }
      parameters.add(Map.entry(name, decode(parts.get(1))));
    }
    // Checked here, since an answer that shows no local time would never look at it.
    terms().zone();
  }

  Context http() {
    return http;
  }

  Terms terms() {
    return termsAt(began);
  }

  Terms termsAt(Instant now) {
    Terms terms = new Terms(now);
    parameters.forEach(parameter -> terms.with(parameter.getKey(), parameter.getValue()));
    return terms;
  }

  /** Empty without sign-in. Reviewed each time, so that a stream ends with its caller's rights. */
  @CanIgnoreReturnValue
  Optional<SignIn.Caller> caller() {
    if (signIn == null) {
      return Optional.empty();
    }
    Optional<String> token = BearerToken.of(http);
    if (token.isEmpty()) {
      throw Refusal.unauthenticated(
          "Sign in with a bearer token of your cluster: in the Authorization header, or with --token-file.");
    }
    List<String> clusters =
        Collections.list(http.req().getHeaders(CLUSTER_HEADER)).stream()
            .flatMap(Splitter.on(',').trimResults().omitEmptyStrings()::splitToStream)
            .map(ApiRequest::decode)
            .toList();
    return Optional.of(signIn.identify(token.get(), clusters));
  }

  void catchUp(Duration age) {
    fromKafka(() -> model.catchUp(age));
  }

  /** Without the wait, an answer about now has a gap since the last heartbeat. */
  void awaitHeartbeats(Instant upTo) {
    if (!"wait=0".equals(http.header("Prefer"))) {
      fromKafka(() -> model.awaitHeartbeats(upTo));
    }
  }

  /** What the caller may see. Call it after the catch-up, which may bring new namespaces. */
  Sight sight() {
    return caller().map(caller -> caller.sight(model)).orElse(Sight.EVERYTHING);
  }

  /** What the caller may see. Only a signed-in caller needs a catch-up to find that out. */
  Sight sightOnly() {
    if (caller().isPresent()) {
      catchUp(Duration.ZERO);
    }
    return sight();
  }

  /** The most items that the reply may hold. */
  int limit() {
    String text = terms().text("limit");
    Integer limit = text == null ? Integer.valueOf(DEFAULT_LIMIT) : Ints.tryParse(text);
    if (limit == null || limit < 1 || limit > QuestionHandler.MAX_LIMIT) {
      throw new Problem(
          "limit is a number from 1 to %d, not \"%s\".".formatted(QuestionHandler.MAX_LIMIT, text));
    }
    return limit;
  }

  <T> T read(Sight sight, Function<Queries, T> queries) {
    T answer = model.read(sql -> queries.apply(new Queries(sql, sight)));
    // Other topics have another cache, in which a stream's position would mean nothing.
    if (!sameTopics.getAsBoolean()) {
      throw Refusal.unavailable("Grantline is starting over after the loss of a topic. Try again.");
    }
    return answer;
  }

  long endOfHistory() {
    return read(Sight.EVERYTHING, Queries::endOfHistory);
  }

  void json(Object body) {
    json(http, body);
  }

  static void json(Context http, Object body) {
    http.contentType("application/json").result(Json.MAPPER.writeValueAsBytes(body));
  }

  /** Starts a reply that browsers save as a file. */
  OutputStream download(String file, String contentType) throws IOException {
    return http.contentType(contentType)
        .header("Content-Disposition", "attachment; filename=\"%s\"".formatted(file))
        .res()
        .getOutputStream();
  }

  /** An answer's notes, and one more if the caller does not see everything. */
  static List<String> notes(List<String> notes, Sight sight) {
    return sight.fleet() ? notes : Stream.concat(notes.stream(), Stream.of(Sight.NOTE)).toList();
  }

  /** Reports a failure of Kafka or the cache as a 503, since the request is not at fault. */
  private static void fromKafka(Runnable work) {
    try {
      work.run();
    } catch (Problem e) {
      throw BackendFailure.of(e);
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Problem("\"%s\" is not percent-encoded. Write %% as %%25.".formatted(text), e);
    }
  }
}
