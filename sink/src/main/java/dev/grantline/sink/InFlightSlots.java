package dev.grantline.sink;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.grantline.sink.FairWriteQueue.Lane;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Counts the writes in flight against the throttle. A tenant can make the lists of its namespace
 * slow, so a write that waits long for its confirmation gives its slot back. Its lane gets no turn
 * meanwhile, and the write takes a slot again before it is sent.
 */
final class InFlightSlots {
  private static final Duration PATIENCE = Duration.ofMillis(250);

  /** When this many lanes wait, the server is slow for all, and more lists would not help. */
  private static final int STALLED_LANES = 32;

  /** One write's claim. */
  static final class Slot {
    private final Lane lane;
    private final long takenAt;
    private boolean givenBack;

    private Slot(Lane lane, long takenAt) {
      this.lane = lane;
      this.takenAt = takenAt;
    }
  }

  private final WriteThrottle throttle;
  private final Multiset<String> taken = HashMultiset.create();
  private final Multiset<Lane> stalled = HashMultiset.create();
  private final Set<Slot> confirming = new HashSet<>();
  private final Set<Slot> returning = new HashSet<>();

  InFlightSlots(WriteThrottle throttle) {
    this.throttle = throttle;
  }

  boolean hasRoom() {
    return returning.isEmpty() && throttle.admits(taken.size());
  }

  boolean isStalled(Lane lane) {
    return stalled.contains(lane);
  }

  /** Whether its namespace has over half the slots, as one with slow writes soon would. */
  boolean holdsMost(Lane lane) {
    return 2 * taken.count(lane.namespace()) > taken.size();
  }

  Slot take(Lane lane, long now) {
    Slot slot = new Slot(lane, now);
    taken.add(lane.namespace());
    confirming.add(slot);
    return slot;
  }

  void reclaimFromSlowConfirmations(long now) {
    for (Slot slot : List.copyOf(confirming)) {
      if (now - slot.takenAt > PATIENCE.toNanos()
          && (isStalled(slot.lane) || stalled.elementSet().size() < STALLED_LANES)) {
        confirming.remove(slot);
        taken.remove(slot.lane.namespace());
        stalled.add(slot.lane);
        slot.givenBack = true;
      }
    }
  }

  /** Call this once the write is confirmed. If it returns false, ask again when a slot is free. */
  boolean maySend(Slot slot) {
    confirming.remove(slot);
    if (slot.givenBack) {
      if (!throttle.admits(taken.size())) {
        returning.add(slot);
        return false;
      }
      returning.remove(slot);
      stalled.remove(slot.lane);
      taken.add(slot.lane.namespace());
      slot.givenBack = false;
    }
    return true;
  }

  void free(Slot slot) {
    confirming.remove(slot);
    returning.remove(slot);
    if (slot.givenBack) {
      stalled.remove(slot.lane);
    } else {
      taken.remove(slot.lane.namespace());
    }
  }

  /** This includes the writes that gave their slot back. */
  int inFlight() {
    return taken.size() + stalled.size();
  }
}
