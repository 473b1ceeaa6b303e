package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Table;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Walks ordered keys a page at a time, so that no scan of a store is long or stays open. */
final class PagedKeyIterator implements Iterator<String> {
  private static final int PAGE = 500;

  /** Yields the next keys after one. Fewer than the limit means that there are no more. */
  interface Source {
    List<String> after(String key, int limit);
  }

  private final Source source;
  private final Deque<String> page = new ArrayDeque<>();
  private boolean lastPage;
  private String last;

  PagedKeyIterator(String after, Source source) {
    this.source = source;
    this.last = after;
  }

  static PagedKeyIterator of(Table<?> table, String prefix, String after) {
    return new PagedKeyIterator(after, (key, limit) -> table.keysAfter(prefix, key, limit));
  }

  @Override
  public boolean hasNext() {
    if (page.isEmpty() && !lastPage) {
      page.addAll(source.after(last, PAGE));
      lastPage = page.size() < PAGE;
    }
    return !page.isEmpty();
  }

  /** Call only after {@link #hasNext} has said that there is one. */
  String peek() {
    return page.getFirst();
  }

  @Override
  public String next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    last = page.removeFirst();
    return last;
  }
}
