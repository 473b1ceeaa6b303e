package dev.grantline.gate.report;

/**
 * What the gate made of one file that differs between the sides.
 *
 * @param cause the source that it fed, or why it has another account
 */
public record ChangedFile(String file, Account account, String cause) {
  /** Every changed file has one of these. */
  public enum Account {
    RENDERED("Rendered"),
    UNRELATED("Unrelated"),
    NOT_COVERED("NotCovered");

    private final String text;

    Account(String text) {
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }
  }

  public static ChangedFile rendered(String file, String source) {
    return new ChangedFile(file, Account.RENDERED, "feeds " + source);
  }

  public static ChangedFile unrelated(String file, String cause) {
    return new ChangedFile(file, Account.UNRELATED, cause);
  }

  public static ChangedFile notCovered(String file, String cause) {
    return new ChangedFile(file, Account.NOT_COVERED, cause);
  }

  public boolean isNotCovered() {
    return account == Account.NOT_COVERED;
  }
}
