package dev.grantline.audit.query;

import dev.grantline.audit.fleet.ClusterStatus;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Feeds {@code audit watch}: the changes to access since some time, then each new one, once. */
public final class News {
  private static final int BATCH = 10_000;

  private final Filter filter;
  private final Instant start;
  private final Set<BlindSpot> warned = new HashSet<>();
  private final Set<String> noted = new HashSet<>();
  private long lastSentId = -1;
  private long endId;
  private Page.@Nullable Bookmark nextPage;

  public News(Filter filter, Instant start) {
    this.filter = filter;
    this.start = start;
  }

  /**
   * The next batch. If its answer has a next page, more is ready.
   *
   * @param end from {@link Queries#endOfHistory}
   */
  public Answer<HistoryItem> next(Queries queries, long end) {
    filter.requireKindOfAnEnd();
    // The last few seconds are not checked for gaps, so that one late heartbeat shows none.
    Window window = Window.between(start, null, Instant.now().minus(ClusterStatus.SILENCE));
    boolean backlog = lastSentId < 0;
    endId = nextPage == null ? end : endId;
    WhereClause where =
        queries.where(filter, true).and("change.id > ? AND change.id <= ?", lastSentId, endId);
    if (backlog) {
      where.and("time >= ?", window.first());
    }
    Page.Items<HistoryItem> items =
        queries.changes(filter, where, backlog ? "time" : "+time", new Page(BATCH, nextPage));
    Answer<HistoryItem> answer =
        backlog
            ? queries.answer(items, filter, window, true)
            : new Answer<>(items.list(), queries.gaps(filter, window, true), List.of());
    nextPage = items.next();
    lastSentId = nextPage == null ? endId : lastSentId;
    return new Answer<>(
        items.list(),
        answer.gaps().stream().filter(warned::add).toList(),
        answer.notes().stream().filter(noted::add).toList(),
        nextPage);
  }
}
