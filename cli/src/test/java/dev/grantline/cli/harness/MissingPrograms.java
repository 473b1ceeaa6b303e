package dev.grantline.cli.harness;

/** A test that lacks a program is skipped loudly, and never in CI. */
public final class MissingPrograms {
  private MissingPrograms() {}

  /** Returns the reason, or throws if {@code CI=true}. */
  public static String announce(String reason) {
    if (Boolean.parseBoolean(System.getenv("CI"))) {
      throw new AssertionError(reason);
    }
    System.err.printf("%n%1$s%nSKIPPED: %2$s%n%1$s%n%n", "!".repeat(80), reason);
    return reason;
  }
}
