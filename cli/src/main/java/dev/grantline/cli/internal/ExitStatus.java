package dev.grantline.cli.internal;

/** The exit statuses other than 0. */
public final class ExitStatus {
  public static final int FINDING = 1;
  public static final int COULD_NOT_RUN = 2;

  private ExitStatus() {}
}
