package dev.grantline.audit;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.Period;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Refused;
import dev.grantline.audit.query.RevocationItem;
import dev.grantline.audit.query.Sight;
import dev.grantline.audit.query.Window;
import dev.grantline.audit.question.Question;
import dev.grantline.audit.question.Terms;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.Kind;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the API adds to the queries, over two sites' random histories: sight, pages and summaries.
 */
class QuestionsPropertyTest {
  private static final Instant NOW = ChainedLog.START.plusSeconds(86_400);
  private static final Sight TENANT = new Sight(false, Set.of(), Map.of("east", Set.of("a")));

  private Queries everything;
  private Queries tenant;

  @ParameterizedTest
  @ValueSource(longs = {0, 1})
  void answersAgreeWithEachOther(long seed, @TempDir Path directory) {
    List<RandomClusterHistory> histories =
        List.of(
            new RandomClusterHistory("east", seed, 150, 4),
            new RandomClusterHistory("west", ~seed, 150, 4));
    int hidden =
        new ExportFixture(directory)
            .askOfLives(
                histories,
                queries -> {
                  everything = queries;
                  tenant = new Queries(queries.sql(), TENANT);
                  List<RandomClusterHistory.Moment> moments = histories.get(0).moments;
                  for (int i = 0; i < moments.size(); i += 15) {
                    at(moments.get(i).time(), moments);
                  }
                  overTime(histories.get(0).last().time());
                  return sameButHidden(
                      Question.HISTORY,
                      terms(),
                      item -> touches(item.cluster(), item.from(), item.to()));
                });

    assertThat(hidden).isPositive();
  }

  private void at(Instant time, List<RandomClusterHistory.Moment> moments) {
    Terms terms = terms().with("at", time);
    sameButHidden(Question.ACCESS, terms, item -> touches(item.cluster(), item.from(), item.to()));
    sameButHidden(
        Question.PERMISSIONS, terms, item -> touches(item.cluster(), item.from(), item.to()));
    sameButHidden(Question.REFUSED, terms, item -> touches(item.cluster(), item.from(), item.to()));
    sameButHidden(Question.MAP, terms, item -> touches(item.cluster(), item.from(), item.to()));

    RandomClusterHistory.Moment last =
        Iterables.getLast(moments.stream().filter(at -> !at.time().isAfter(time)).toList());
    terms.with("cluster", "east");
    List<Refused> refused = paged(Question.REFUSED, terms, everything);
    assertThat(refused)
        .map(item -> List.of(item.from(), item.to()))
        .containsExactlyInAnyOrderElementsOf(
            Sets.difference(last.references(), last.standing().accesses()).stream()
                .filter(reference -> !Kind.PROFILE.is(reference.from()))
                .map(reference -> List.of(End.of(reference.from()), End.of(reference.to())))
                .toList());
    Map<String, Long> references =
        paged(Question.MAP, terms, everything).stream()
            .collect(groupingBy(Edge::state, summingLong(Edge::references)));
    assertThat(references.getOrDefault("Refused", 0L)).isEqualTo(refused.size());
    assertThat(references.getOrDefault("Used", 0L)).isEqualTo(last.standing().accesses().size());
  }

  private void overTime(Instant end) {
    sameButHidden(
        Question.CHANGES, terms(), item -> touches(item.cluster(), item.from(), item.to()));
    sameButHidden(
        Question.UNUSED, terms(), item -> touches(item.cluster(), item.from(), item.to()));
    sameButHidden(
        Question.EVENTS,
        terms(),
        item -> item.object() != null && touches(item.cluster(), item.object(), item.object()));
    for (Queries queries : List.of(everything, tenant)) {
      for (Period period : paged(Question.TIMELINE, terms().with("until", end), queries)) {
        assertThat(
                queries
                    .access(Filter.NONE, Window.between(period.since(), period.until(), NOW))
                    .items())
            .hasSize((int) period.accesses());
      }
      List<HistoryItem> history = paged(Question.HISTORY, terms(), queries);
      assertThat(
              paged(Question.REVOCATIONS, terms(), queries).stream()
                  .filter(item -> item.accesses() > 0)
                  .collect(toMap(RevocationItem::id, RevocationItem::accesses)))
          .isEqualTo(
              history.stream()
                  .filter(item -> item.revocation() != null)
                  .collect(groupingBy(HistoryItem::revocation, counting())));
    }
  }

  /** Returns how many items the tenant does not get. */
  @CanIgnoreReturnValue
  private <T> int sameButHidden(Question<T> question, Terms terms, Predicate<T> visible) {
    List<T> all = paged(question, terms, everything);
    List<T> seen = paged(question, terms, tenant);
    assertThat(seen)
        .as(question.name())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("hint")
        .isEqualTo(all.stream().filter(visible).toList());
    return all.size() - seen.size();
  }

  /** The answer in small pages, which must add up to the whole. */
  private static <T> List<T> paged(Question<T> question, Terms terms, Queries queries) {
    Window window = question.window(terms);
    List<T> items = new ArrayList<>();
    Page.Bookmark after = null;
    do {
      Answer<T> page = question.asking().ask(queries, terms, window, new Page(7, after));
      assertThat(page.items()).hasSizeLessThanOrEqualTo(7);
      items.addAll(page.items());
      after = page.next();
    } while (after != null);
    assertThat(items)
        .as(question.name())
        .isEqualTo(question.asking().ask(queries, terms, window, Page.ALL).items());
    return items;
  }

  private static boolean touches(String cluster, End from, End to) {
    return cluster.equals("east") && (from.namespace().equals("a") || to.namespace().equals("a"));
  }

  private static Terms terms() {
    return new Terms(NOW);
  }
}
