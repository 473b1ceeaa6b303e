package dev.grantline.audit.evidence;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that one cluster's records are numbered without holes and linked by their hashes. */
final class HashChainCheck {
  /** A break, at the time of the first record after it. */
  private record Break(Instant time, String text) {}

  private final Instant since;
  private final List<Break> breaks = new ArrayList<>();
  private final List<Break> unexplained = new ArrayList<>();

  private final Set<Hash> sought;
  private final List<Hash> unconfirmed = new ArrayList<>();
  private @Nullable Logged last;
  private long records;
  private long strays;
  private long skipped;

  /** Removes from {@code sought} each hash that proves to be in the chain. */
  HashChainCheck(Instant since, Set<Hash> sought) {
    this.since = since;
    this.sought = sought;
  }

  void add(Logged logged, Chain.Fit fit) {
    switch (fit) {
      case STALE -> {
        strays++;
        return;
      }
      case NEXT -> {
        // The chain goes on from where it seemed to break, so what came between was foreign.
        strays += skipped;
        unconfirmed.clear();
        unexplained.clear();
      }
      case HEALS -> {
        noteBreak(logged);
        breaks.addAll(unexplained);
        unexplained.clear();
        records += skipped;
      }
      case AFTER_HOLE -> noteBreak(logged);
    }
    last = logged;
    if (sought.contains(logged.hash())) {
      unconfirmed.add(logged.hash());
    }
    if (fit.isApplied()) {
      confirm();
      skipped = 0;
      records++;
    } else {
      skipped++;
    }
  }

  /** A record after a hole may be foreign, so its hash counts only once that is ruled out. */
  private void confirm() {
    unconfirmed.forEach(sought::remove);
    unconfirmed.clear();
  }

  private void noteBreak(Logged logged) {
    Event event = logged.event();
    long expected = last == null ? 1 : last.event().getSequence() + 1;
    Hash previous = last == null ? Hashes.NONE : last.hash();
    String text;
    if (event.getSequence() != expected) {
      text =
          "Record %d is missing or out of place: there is a hole, and record %d stands where it should."
              .formatted(expected, event.getSequence());
    } else if (!event.getPrevious().equals(previous)) {
      text =
          "Record %d was altered, or the link to it in record %d was: the hashes differ."
              .formatted(expected - 1, expected);
    } else {
      return;
    }
    unexplained.add(new Break(event.getTime(), text + wayPast(event.getTime())));
  }

  /** Ends a finding that will stay for good. */
  static String wayPast(Instant time) {
    return " To check what follows, pass --since " + time.plusMillis(1);
  }

  /** Call after the last record. */
  List<String> finish() {
    confirm();
    return Stream.concat(breaks.stream(), unexplained.stream())
        .filter(found -> !found.time().isBefore(since))
        .map(Break::text)
        .toList();
  }

  /** The newest record, whether or not the chain reaches it. */
  @Nullable Logged last() {
    return last;
  }

  long records() {
    return records + skipped;
  }

  /** Duplicates and other writers' records, which the topology sends to the dead letters. */
  long strays() {
    return strays;
  }
}
