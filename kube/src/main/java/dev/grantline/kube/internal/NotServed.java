package dev.grantline.kube.internal;

import dev.grantline.schemas.Problem;

/** The API server has answered that it does not have some kinds, which is no outage. */
public final class NotServed extends Problem {
  private static final long serialVersionUID = 1L;

  public NotServed(String message) {
    super(message);
  }
}
