package dev.grantline.audit.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a query: its items, and the gaps in the log for which they may be incomplete.
 *
 * @param notes what a reader must know to use the answer
 * @param next where the next page starts; null if there is none
 */
public record Answer<T>(
    List<T> items, List<BlindSpot> gaps, List<String> notes, Page.@Nullable Bookmark next) {
  public Answer(List<T> items, List<BlindSpot> gaps, List<String> notes) {
    this(items, gaps, notes, null);
  }
}
