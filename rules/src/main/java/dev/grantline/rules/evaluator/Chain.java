package dev.grantline.rules.evaluator;

import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Checks a record's sequence number and hash against the log's record before it. */
public final class Chain {
  /** Before a cluster's first record. */
  public static final Cursor START = new Cursor(0L, Hashes.NONE, Instant.EPOCH, null, false, false);

  /** How a record relates to those before it. */
  public enum Fit {
    NEXT,
    /** A full snapshot of the essential kinds, or a retirement. Neither needs what came before. */
    HEALS,
    /** Older than the log's end, so a copy or another producer's record. It is ignored. */
    STALE,
    /** Records before it are lost, so the cluster is unknown. */
    AFTER_HOLE;

    public boolean isApplied() {
      return this == NEXT || this == HEALS;
    }
  }

  /**
   * One record's place in the log.
   *
   * @param snapshot the snapshot that the record opens, is part of or closes
   * @param cursor where the log stands after the record
   */
  public record Step(Logged logged, Fit fit, @Nullable SnapshotBegan snapshot, Cursor cursor) {}

  private Chain() {}

  public static Step follow(Cursor cursor, Logged logged) {
    Event event = logged.event();
    Fit fit = fit(cursor, event);
    if (!fit.isApplied()) {
      Cursor after = fit == Fit.STALE ? cursor : Cursor.newBuilder(cursor).setBroken(true).build();
      return new Step(logged, fit, null, after);
    }
    SnapshotBegan snapshot =
        event.getBody() instanceof SnapshotBegan began ? began : cursor.getSnapshot();
    if (fit == Fit.HEALS && cursor.getSequence() > 0 && snapshot != null) {
      snapshot = withGapSince(lastInSync(cursor), snapshot);
    }
    SnapshotBegan open =
        event.getBody() instanceof SnapshotEnded || event.getBody() instanceof ClusterReleased
            ? null
            : snapshot;
    return new Step(
        logged,
        fit,
        snapshot,
        new Cursor(event.getSequence(), logged.hash(), event.getTime(), open, false, false));
  }

  private static Fit fit(Cursor cursor, Event event) {
    // A record that does follow on proves that whatever seemed to break the chain was foreign.
    if (event.getSequence() == cursor.getSequence() + 1
        && event.getPrevious().equals(cursor.getHash())) {
      return Fit.NEXT;
    }
    // After a restore to an earlier state, sequence numbers come round again, but times do not.
    if (event.getSequence() <= cursor.getSequence() && !event.getTime().isAfter(cursor.getTime())) {
      return Fit.STALE;
    }
    boolean heals = event.getBody() instanceof SnapshotBegan began && startsAfresh(began);
    boolean ends = event.getBody() instanceof ClusterReleased released && released.getRetired();
    return heals || ends ? Fit.HEALS : Fit.AFTER_HOLE;
  }

  /** If a hole cut a snapshot short, the gap before that snapshot is still open. */
  private static Instant lastInSync(Cursor cursor) {
    SnapshotBegan open = cursor.getSnapshot();
    return open != null && open.getGapSince() != null ? open.getGapSince() : cursor.getTime();
  }

  /** The writer was watching all along, but for a reader the gap began with the hole. */
  private static SnapshotBegan withGapSince(Instant lastApplied, SnapshotBegan snapshot) {
    Instant admitted = snapshot.getGapSince();
    return admitted != null && admitted.isBefore(lastApplied)
        ? snapshot
        : SnapshotBegan.newBuilder(snapshot).setGapSince(lastApplied).build();
  }

  /** Whether the evaluator's results reflect the cluster as of the cursor. */
  public static boolean isKnown(Cursor cursor) {
    return cursor.getSequence() > 0 && !cursor.getBroken() && cursor.getSnapshot() == null;
  }

  /** Whether a snapshot replaces all that one family's access depends on. */
  public static boolean startsAfresh(SnapshotBegan snapshot) {
    return snapshot.getFull()
        && ApiFamily.ALL.stream()
            .anyMatch(family -> snapshot.getKinds().contains(family.grant().qualifiedName()));
  }
}
