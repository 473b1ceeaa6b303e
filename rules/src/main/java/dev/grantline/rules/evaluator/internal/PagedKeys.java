package dev.grantline.rules.evaluator.internal;

import com.google.common.collect.AbstractIterator;
import dev.grantline.rules.evaluator.Table;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Walks ordered keys a page at a time, so that no scan of a store is long or stays open. */
final class PagedKeys extends AbstractIterator<String> {
  private static final int PAGE = 500;

  /** Yields the next keys after one. Fewer than the limit means that there are no more. */
  interface Source {
    List<String> after(String key, int limit);
  }

  private final Source source;
  private Iterator<String> page = Collections.emptyIterator();
  private boolean lastPage;
  private String last;

  PagedKeys(String after, Source source) {
    this.source = source;
    this.last = after;
  }

  static PagedKeys of(Table<?> table, String prefix, String after) {
    return new PagedKeys(after, (key, limit) -> table.keysAfter(prefix, key, limit));
  }

  @Override
  protected @Nullable String computeNext() {
    if (!page.hasNext() && !lastPage) {
      List<String> keys = source.after(last, PAGE);
      lastPage = keys.size() < PAGE;
      page = keys.iterator();
    }
    if (!page.hasNext()) {
      return endOfData();
    }
    last = page.next();
    return last;
  }
}
