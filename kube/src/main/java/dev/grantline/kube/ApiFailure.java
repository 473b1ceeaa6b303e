package dev.grantline.kube;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import dev.grantline.schemas.Problem;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;

/** A request that the API server rejected or did not answer. */
public final class ApiFailure extends Problem {
  public static final int NO_ANSWER = 0;
  public static final int BAD_REQUEST = 400;
  public static final int UNAUTHORIZED = 401;
  public static final int FORBIDDEN = 403;
  public static final int NOT_FOUND = 404;
  public static final int CONFLICT = 409;
  public static final int TOO_MANY_REQUESTS = 429;

  private static final int GATEWAY_TIMEOUT = 504;
  private static final long serialVersionUID = 1L;
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(1);

  private final int status;
  private final Duration retryAfter;
  private final boolean timedOut;

  private ApiFailure(String message, int status, Duration retryAfter, boolean timedOut) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
    this.timedOut = timedOut;
  }

  static ApiFailure rejected(String request, HttpResponse<?> response, String detail) {
    int status = response.code();
    String remedy =
        switch (status) {
          case UNAUTHORIZED -> " Renew the credentials in the kubeconfig.";
          case FORBIDDEN ->
              " Grant it with RBAC; %s has the rules."
                  .formatted(
                      request.contains("rolebindings")
                          ? "docs/guides/onboard-tenants.md"
                          : "deploy/rbac.yaml");
          default -> "";
        };
    Long seconds = Longs.tryParse(requireNonNullElse(response.header("Retry-After"), ""));
    Duration asked =
        Duration.ofSeconds(seconds != null ? seconds : status == TOO_MANY_REQUESTS ? 1 : 0);
    return new ApiFailure(
        "The API server answered %d to %s%s.%s"
            .formatted(status, request, detail.isEmpty() ? "" : ": " + detail, remedy),
        status,
        Collections.min(List.of(asked, LONGEST_RETRY_AFTER)),
        status == GATEWAY_TIMEOUT);
  }

  static ApiFailure unanswered(String server, Throwable failure) {
    List<Throwable> chain = Throwables.getCausalChain(failure);
    String message;
    if (chain.stream().anyMatch(SSLHandshakeException.class::isInstance)) {
      message =
          "The TLS handshake with the API server at %s failed (%s). Check the certificates in the kubeconfig."
              .formatted(server, Throwables.getRootCause(failure).getMessage());
    } else {
      boolean unreachable = chain.stream().anyMatch(ConnectException.class::isInstance);
      message =
          "The API server at %s %s. Check that it is up and that the kubeconfig names the right one."
              .formatted(server, unreachable ? "cannot be reached" : "does not answer");
    }
    boolean late =
        chain.stream()
                .anyMatch(e -> e instanceof TimeoutException || e instanceof HttpTimeoutException)
            && chain.stream().noneMatch(HttpConnectTimeoutException.class::isInstance);
    return new ApiFailure(message, NO_ANSWER, Duration.ZERO, late);
  }

  /** Whether the server was reached, and ran out of time. */
  boolean timedOut() {
    return timedOut;
  }

  public int status() {
    return status;
  }

  /** How long the server asked to be left alone. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
