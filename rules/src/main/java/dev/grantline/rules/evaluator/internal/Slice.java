package dev.grantline.rules.evaluator.internal;

/** What is left of the work that one transaction may hold. Where it ends changes no result. */
public final class Slice {
  /** A record costs Kafka and RocksDB about as much as this many bytes more. */
  private static final int RECORD_OVERHEAD = 100;

  private final long began = System.nanoTime();
  private final long nanos;
  private long bytes;
  private long steps;

  public Slice(long nanos, long bytes, long steps) {
    this.nanos = nanos;
    this.bytes = bytes;
    this.steps = steps;
  }

  public static Slice endless() {
    return new Slice(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** Counts a step that is done, and tells whether another may follow. */
  boolean hasRoomAfterStep() {
    steps--;
    return hasRoom();
  }

  public boolean hasRoom() {
    return steps > 0 && bytes > 0 && elapsedNanos() < nanos;
  }

  /** Counts a record that is written, or will be when the slice ends. */
  public void addRecord(int length) {
    bytes -= length + RECORD_OVERHEAD;
  }

  public long elapsedNanos() {
    return System.nanoTime() - began;
  }

  public long bytesLeft() {
    return bytes;
  }

  public long stepsLeft() {
    return steps;
  }
}
