package dev.grantline.audit.api;

import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.HistoryItem;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Drops the changes and warnings that a watch repeats after it has reconnected. */
public final class Resumption {
  /** A change's rank in its cluster's history: its log record, then its turn within that. */
  private record Rank(long sequence, long turn) {}

  private final Map<String, Rank> seen = new HashMap<>();
  private final Map<String, Rank> arrived = new HashMap<>();
  private final Set<Object> seenWarnings = new HashSet<>();

  public void startOver() {
    arrived.clear();
  }

  public Answer<HistoryItem> unseen(Answer<HistoryItem> batch) {
    return new Answer<>(
        batch.items().stream().filter(this::isNew).toList(),
        batch.gaps().stream().filter(seenWarnings::add).toList(),
        batch.notes().stream().filter(seenWarnings::add).toList());
  }

  private boolean isNew(HistoryItem item) {
    Rank rank =
        arrived.merge(
            item.cluster(),
            new Rank(item.sequence(), 0),
            (last, first) ->
                last.sequence == first.sequence ? new Rank(last.sequence, last.turn + 1) : first);
    Rank known = seen.get(item.cluster());
    if (known != null
        && (rank.sequence == known.sequence
            ? rank.turn <= known.turn
            : rank.sequence < known.sequence)) {
      return false;
    }
    seen.put(item.cluster(), rank);
    return true;
  }
}
