package dev.grantline.audit;

import dev.grantline.schemas.Problem;

/** An HTTP error (401, 403, 404 or 503) for a valid request. It is not a refused reference. */
public final class Refusal extends Problem {
  private static final long serialVersionUID = 1L;

  private final int status;

  private Refusal(int status, String message) {
    super(message);
    this.status = status;
  }

  public static Refusal unauthenticated(String message) {
    return new Refusal(401, message);
  }

  public static Refusal forbidden(String message) {
    return new Refusal(403, message);
  }

  public static Refusal notFound(String message) {
    return new Refusal(404, message);
  }

  public static Refusal unavailable(String message) {
    return new Refusal(503, message);
  }

  public int status() {
    return status;
  }
}
