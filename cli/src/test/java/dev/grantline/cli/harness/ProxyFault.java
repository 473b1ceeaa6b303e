package dev.grantline.cli.harness;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.Api;
import dev.grantline.schemas.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** What a {@link FaultProxy} does to some requests, until this is closed. */
public final class ProxyFault implements AutoCloseable {
  /** A request, and the {@link System#nanoTime} at which it arrived. */
  public record Request(String method, String path, String query, String token, long arrived) {
    public boolean watches(Kind kind) {
      return isWatch() && reads(kind);
    }

    public boolean lists(Kind kind) {
      return !isWatch() && reads(kind);
    }

    /** Lists or watches a kind in all namespaces. */
    public boolean reads(Kind kind) {
      return path.equals(Api.path(kind));
    }

    public boolean isWatch() {
      return query.contains("watch=true");
    }

    /** Of the time that a watch asked for. */
    Duration timeLeft() {
      long seconds = Long.parseLong(query.replaceFirst(".*timeoutSeconds=(\\d+).*", "$1"));
      return Duration.ofSeconds(seconds).minusNanos(System.nanoTime() - arrived);
    }

    public Duration since(Request earlier) {
      return Duration.ofNanos(arrived - earlier.arrived);
    }
  }

  /** What happens instead of the usual. */
  public sealed interface Effect {}

  /** Answers in the API server's place, and ends the watches that are open. */
  public record Answer(int status, Map<String, String> headers, String body) implements Effect {}

  /** The effects that need no details. */
  public enum Passage implements Effect {
    /** Passes nothing on, and leaves the connection open. */
    SWALLOWED,
    /** A watch starts and ends on time, without events. The next one delivers them. */
    BEHIND,
    /** A watch that is open ends on time and without events, whatever the API server does. */
    RUNS_OUT,
    /**
     * Like {@link #BEHIND}, but the next one resumes from a version that the API server has
     * forgotten.
     */
    FORGOTTEN
  }

  private final Predicate<Request> applies;
  private final Effect effect;
  private final List<Request> struck = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Void> over = new CompletableFuture<>();

  ProxyFault(Predicate<Request> applies, Effect effect) {
    this.applies = applies;
    this.effect = effect;
  }

  public static Answer refusal(int status) {
    return new Answer(status, Map.of(), "{\"kind\": \"Status\", \"code\": %d}".formatted(status));
  }

  public static Answer tooManyRequests(Duration retryAfter) {
    return new Answer(
        429, Map.of("Retry-After", String.valueOf(retryAfter.toSeconds())), refusal(429).body());
  }

  /** Waits until so many requests have arrived and run into this, and returns all that have. */
  public List<Request> awaitStrikes(int count) {
    eventually(() -> assertThat(struck).hasSizeGreaterThanOrEqualTo(count));
    return List.copyOf(struck);
  }

  boolean appliesTo(Request request) {
    return !over.isDone() && applies.test(request);
  }

  Effect effect() {
    return effect;
  }

  void strike(Request request) {
    struck.add(request);
  }

  void awaitEnd() {
    over.join();
  }

  @Override
  public void close() {
    over.complete(null);
  }
}
