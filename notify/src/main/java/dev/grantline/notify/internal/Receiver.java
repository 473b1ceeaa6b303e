package dev.grantline.notify.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.Authorities;
import dev.grantline.audit.internal.HttpSender;
import dev.grantline.kube.TextFile;
import dev.grantline.schemas.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.json.JsonMapper;

/**
 * Posts messages to one URL. For a chat that URL is the secret, so no text from here holds it.
 * Files are read for each request, so a secret can be rotated.
 */
public final class Receiver {
  static final String SIGNATURE = "Grantline-Signature";

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofHours(1);

  /** These 4xx say nothing against the message itself. */
  private static final Set<Integer> WORTH_RETRYING = Set.of(401, 407, 408, 425, 429);

  /**
   * How a request ended.
   *
   * @param retryAfter how long the receiver asked to be left alone
   */
  record Answer(Outcome outcome, String description, Duration retryAfter) {}

  enum Outcome {
    ACCEPTED,
    REFUSED,
    FAILED
  }

  private final Supplier<String> url;
  private final Optional<Path> tokenFile;
  private final Optional<Path> hmacKeyFile;
  private final HttpClient client;

  /** Throws if the URL is none, or if a file cannot be read. */
  public Receiver(
      Supplier<String> url,
      Optional<Path> tokenFile,
      Optional<Path> hmacKeyFile,
      Optional<Path> authorities) {
    this.url = url;
    this.tokenFile = tokenFile;
    this.hmacKeyFile = hmacKeyFile;
    HttpClient.Builder builder =
        HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
    authorities.ifPresent(file -> builder.sslContext(Authorities.trusting(file, "--ca-file")));
    this.client = builder.build();
    request(url(), Message.JSON, new byte[0]);
  }

  public static String secretIn(Path file, String flag) {
    String secret = TextFile.read(file, flag).strip();
    if (secret.isEmpty()) {
      throw new Problem("%s is empty. Check %s.".formatted(file, flag));
    }
    return secret;
  }

  URI url() {
    return HttpSender.parseUrl(url.get())
        .filter(parsed -> parsed.getRawUserInfo() == null)
        .orElseThrow(
            () ->
                new Problem(
                    "The receiver's URL must start with http:// or https://, and hold no user. Put credentials in --token-file."));
  }

  Answer post(Message message, MessageFormat format) throws InterruptedException {
    try {
      HttpRequest request =
          request(
              format.endpoint(url()),
              message.contentType(),
              JsonMapper.shared().writeValueAsBytes(message.body()));
      // The body of an answer is not read, so one that never ends holds nothing up.
      HttpResponse<InputStream> response =
          client.send(request, HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      int status = response.statusCode();
      Outcome outcome =
          status / 100 == 2
              ? Outcome.ACCEPTED
              : status / 100 == 4 && !WORTH_RETRYING.contains(status)
                  ? Outcome.REFUSED
                  : Outcome.FAILED;
      Duration asked =
          response
              .headers()
              .firstValue("Retry-After")
              .map(value -> retryAfter(value, Instant.now()))
              .orElse(Duration.ZERO);
      return new Answer(outcome, "The receiver answered " + status + ".", asked);
    } catch (IOException e) {
      return new Answer(
          Outcome.FAILED,
          "The receiver did not answer (%s).".formatted(e.getClass().getSimpleName()),
          Duration.ZERO);
    } catch (Problem e) {
      return new Answer(Outcome.FAILED, String.valueOf(e.getMessage()), Duration.ZERO);
    }
  }

  @CanIgnoreReturnValue
  private HttpRequest request(URI endpoint, String contentType, byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(endpoint)
            .timeout(TIMEOUT)
            .header("Content-Type", contentType)
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    tokenFile.ifPresent(file -> request.header("Authorization", authorization(file)));
    hmacKeyFile
        .map(file -> Hashing.hmacSha256(secretIn(file, "--hmac-key-file").getBytes(UTF_8)))
        .ifPresent(hmac -> request.header(SIGNATURE, "sha256=" + hmac.hashBytes(body)));
    return request.build();
  }

  private static String authorization(Path file) {
    String secret = secretIn(file, "--token-file");
    if (secret.contains(":")) {
      return "Basic " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8));
    }
    // The client's own complaint about a header would quote it.
    if (!CharMatcher.inRange('!', '~').matchesAllOf(secret)) {
      throw new Problem("%s must hold one line: a token, or USER:PASSWORD.".formatted(file));
    }
    return "Bearer " + secret;
  }

  /** The header holds seconds or a date. */
  static Duration retryAfter(String value, Instant now) {
    try {
      Long seconds = Longs.tryParse(value.strip());
      Duration asked =
          seconds != null
              ? Duration.ofSeconds(seconds)
              : Duration.between(
                  now, ZonedDateTime.parse(value.strip(), DateTimeFormatter.RFC_1123_DATE_TIME));
      return Comparators.min(asked, LONGEST_WAIT);
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }
}
