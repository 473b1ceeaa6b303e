package dev.grantline.schemas.kafka;

/** Grantline's topics. All have the same partition count, and keep a cluster in one partition. */
public enum Topic {
  EVENTS("events", Retention.FOREVER),
  CHECKPOINTS("checkpoints", Retention.COMPACTED),
  DESIRED("desired", Retention.COMPACTED),
  ACCESS("access", Retention.FOREVER),
  ACTORS("actors", Retention.FOREVER),
  REVOCATIONS("revocations", Retention.THIRTY_DAYS),
  DEAD_LETTERS("dead-letters", Retention.THIRTY_DAYS);

  /**
   * The most that a client sends at once. New records fit Kafka's default of 1 MiB, but an export
   * or a topic that was created with this limit may hold larger ones.
   */
  public static final int MAX_RECORD_BYTES = 16 << 20;

  private final String suffix;
  private final Retention retention;

  Topic(String suffix, Retention retention) {
    this.suffix = suffix;
    this.retention = retention;
  }

  String suffix() {
    return suffix;
  }

  public Retention retention() {
    return retention;
  }
}
