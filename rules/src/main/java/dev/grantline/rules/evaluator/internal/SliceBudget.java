package dev.grantline.rules.evaluator.internal;

/** What is left of the work that one transaction may hold. Where it ends changes no result. */
public final class SliceBudget {
  /** A record costs Kafka and RocksDB about as much as this many bytes more. */
  private static final int RECORD_OVERHEAD = 100;

  /** A slow scan at the start of a slice must not leave it only a step or two. */
  private static final int STEPS_BEFORE_TIME_COUNTS = 100;

  private final long began = System.nanoTime();
  private final long nanos;
  private long bytes;
  private final long steps;
  private long stepsDone;

  public SliceBudget(long nanos, long bytes, long steps) {
    this.nanos = nanos;
    this.bytes = bytes;
    this.steps = steps;
  }

  public static SliceBudget endless() {
    return new SliceBudget(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** Counts a step that is done, and tells whether another may follow. */
  boolean hasRoomAfterStep() {
    stepsDone++;
    return hasRoom();
  }

  public boolean hasRoom() {
    return stepsDone < steps
        && bytes > 0
        && nanos > 0
        && (stepsDone < STEPS_BEFORE_TIME_COUNTS || System.nanoTime() - began < nanos);
  }

  /** Counts a record that is written, or will be when the slice ends. */
  public void addRecord(int length) {
    bytes -= length + RECORD_OVERHEAD;
  }
}
