package dev.grantline.kube;

import dev.grantline.schemas.Problem;

/** An exception that stops one role for one cluster for good, since a retry cannot help. */
public final class Halt extends Problem {
  private static final long serialVersionUID = 1L;

  public Halt(String message) {
    super(message);
  }
}
