package dev.grantline.audit;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.grantline.audit.RandomClusterHistory.Moment;
import dev.grantline.audit.explain.Explanation;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.LogItem;
import dev.grantline.audit.query.Page;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random questions about two sites' random histories, with overlapping grants, re-created objects,
 * gaps and holes. {@code -Dseeds=N} tries more.
 */
class QueriesPropertyTest {
  private static final Instant NOW = ChainedLog.START.plusSeconds(86_400);
  private static final List<String> NAMES = List.of("x", "xy");
  private static final List<Kind> ENDS =
      List.of(Kind.TARGET, Kind.RELEASE, Kind.REGISTRY, Kind.PROFILE, Kind.RELEASE_BINDING);

  private Random random;
  private List<RandomClusterHistory> histories;
  private Queries queries;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 4));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyQueryAgreesWithBruteForce(long seed, @TempDir Path directory) {
    random = new Random(seed);
    histories =
        List.of(
            new RandomClusterHistory("east", seed, 100, 1),
            new RandomClusterHistory("west", ~seed, 100, 4));
    long answered =
        new ExportFixture(directory)
            .askOfLives(
                histories,
                opened -> {
                  queries = opened;
                  return LongStream.range(0, 30).map(round -> askEverything()).sum();
                });
    assertThat(answered).as("accesses compared").isGreaterThan(10);
  }

  private int askEverything() {
    Filter filter = filter();
    Window range = range();
    Window instant = Window.at(maybe(time()), NOW);
    history(filter, range);
    changes(filter, range);
    events(filter.clusters(), range);
    reach(filter, range);
    unused(filter);
    explain(pick(histories), instant);
    permissions(filter, range);
    permissions(filter, instant);
    return access(filter, range) + access(filter, instant);
  }

  private int access(Filter filter, Window window) {
    Answer<Access> answer = queries.access(filter, window);
    assertThat(answer.items())
        .as("access %s %s", filter, window)
        .isSortedAccordingTo(comparing(Access::since))
        .containsExactlyInAnyOrderElementsOf(
            expected(filter, window, BruteForceAnswers::access)
                .filter(item -> admits(filter, item.from(), item.to(), item.grants()))
                .toList());
    gaps(answer, filter, window, filter.kind() == null || filter.kind() == Kind.REGISTRY);
    return answer.items().size();
  }

  private void permissions(Filter named, Window window) {
    Filter filter = nameless(named);
    Answer<Access> answer = queries.permissions(filter, window);
    assertThat(answer.items())
        .as("permissions %s %s", filter, window)
        .isSortedAccordingTo(comparing(Access::since))
        .containsExactlyInAnyOrderElementsOf(
            expected(filter, window, BruteForceAnswers::permissions)
                .filter(item -> admits(filter, item.from(), item.to(), item.grants()))
                .toList());
    gaps(answer, filter, window, false);
  }

  private void unused(Filter named) {
    Filter filter = nameless(named);
    Window window =
        random.nextBoolean() ? Window.at(null, NOW) : Window.between(start(), null, NOW);
    List<Unused> expected =
        expected(filter, window, BruteForceAnswers::unused)
            .filter(item -> admits(filter, item.from(), item.to(), item.grants()))
            .toList();
    assertThat(queries.unused(filter, window).items())
        .as("unused %s %s", filter, window)
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields(
            "sinceNotBefore", "verdict", "reason")
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  private void history(Filter filter, Window window) {
    assertThat(queries.history(filter, window, Page.ALL).items())
        .as("history %s %s", filter, window)
        .isSortedAccordingTo(comparing(HistoryItem::time))
        .map(
            item ->
                new BruteForceAnswers.Change(
                    item.cluster(),
                    item.time(),
                    item.notBefore(),
                    item.sequence(),
                    item.change(),
                    item.from(),
                    item.to(),
                    item.grants()))
        .containsExactlyInAnyOrderElementsOf(
            expected(filter, window, BruteForceAnswers::history)
                .filter(item -> admits(filter, item.from(), item.to(), item.grants()))
                .toList());
  }

  private void changes(Filter named, Window window) {
    Filter filter = nameless(named);
    assertThat(PermissionChangeItem.during(filter, window, Page.ALL, queries).items())
        .as("changes %s %s", filter, window)
        .isSortedAccordingTo(comparing(PermissionChangeItem::time))
        .map(
            item ->
                new BruteForceAnswers.PermissionChange(
                    item.cluster(),
                    item.time(),
                    item.notBefore(),
                    item.change(),
                    item.grant(),
                    item.from(),
                    item.to(),
                    item.accesses()))
        .containsExactlyInAnyOrderElementsOf(
            expected(filter, window, BruteForceAnswers::changes)
                .filter(item -> admits(filter, item.from(), item.to(), List.of(item.grant())))
                .toList());
  }

  private void events(List<String> clusters, Window window) {
    Filter filter = new Filter(clusters, null, null, null, null);
    assertThat(queries.events(filter, window, Page.ALL).items())
        .isSortedAccordingTo(comparing(LogItem::time))
        .map(item -> item.cluster() + item.sequence())
        .containsExactlyInAnyOrderElementsOf(
            chosen(filter)
                .flatMap(clusterHistory -> clusterHistory.entries.stream())
                .map(entry -> entry.logged().event())
                .filter(
                    event -> window.since() == null || !event.getTime().isBefore(window.since()))
                .filter(event -> window.until() == null || event.getTime().isBefore(window.until()))
                .map(event -> event.getCluster() + event.getSequence())
                .toList());
  }

  private void reach(Filter any, Window window) {
    RandomClusterHistory clusterHistory = pick(histories);
    Filter filter = new Filter(List.of(clusterHistory.cluster), null, null, null, any.grant());
    ObjectId target = Kind.TARGET.id(pick(RandomClusterHistory.NAMESPACES), pick(NAMES));
    Answer<Reach> answer = Reach.to(target, filter, window, queries);
    assertThat(answer.items())
        .as("reach %s %s %s", target, filter, window)
        .containsExactlyInAnyOrderElementsOf(
            new BruteForceAnswers(clusterHistory, window)
                .reach(target)
                .filter(item -> admits(filter, item.from(), item.to(), item.grants()))
                .toList());
    assertThat(answer.notes().get(0)).contains("RBAC is not covered");
    gaps(answer, filter, window, false);
  }

  private void explain(RandomClusterHistory clusterHistory, Window window) {
    Filter filter = new Filter(List.of(clusterHistory.cluster), null, null, null, null);
    List<Moment> then =
        new BruteForceAnswers(clusterHistory, window)
            .asked().stream().filter(moment -> !moment.time().isAfter(window.horizon())).toList();
    for (ObjectState object : pick(clusterHistory.moments).objects()) {
      ObjectId id = object.getId();
      Explanation told =
          Iterables.getOnlyElement(Explanation.of(id, filter, window, queries).items());
      assertThat(told.exists())
          .isEqualTo(
              then.stream()
                  .flatMap(at -> at.objects().stream())
                  .anyMatch(one -> one.getId().equals(id)));
      assertThat(told.conditions())
          .as("explain %s %s", id, window)
          .map(Explanation.Status::reason)
          .containsExactlyInAnyOrderElementsOf(
              then.stream()
                  .flatMap(at -> at.statuses().stream())
                  .filter(status -> status.getId().equals(id))
                  .flatMap(status -> status.getConditions().stream())
                  .map(Condition::getReason)
                  .toList());
      for (Explanation.Hop hop : told.hops()) {
        if (!hop.from().namespace().equals(hop.to().namespace())) {
          List<String> grants =
              BruteForceAnswers.grants(
                  new BruteForceAnswers.Pair(
                      BruteForceAnswers.end(hop.from().kind(), hop.from().namespace()),
                      BruteForceAnswers.end(hop.to().kind(), hop.to().namespace())),
                  then);
          assertThat(hop.grants()).isEqualTo(grants);
          assertThat(hop.permitted()).isEqualTo(!grants.isEmpty());
          assertThat(hop.permitted() || told.fix() != null).as("a refusal has a fix").isTrue();
        }
      }
    }
  }

  private void gaps(Answer<?> answer, Filter filter, Window window, boolean artifacts) {
    assertThat(answer.gaps().stream().map(BlindSpot::cluster).distinct())
        .as("gaps %s %s: %s", filter, window, answer.gaps())
        .containsExactlyInAnyOrderElementsOf(
            chosen(filter)
                .filter(
                    clusterHistory ->
                        new BruteForceAnswers(clusterHistory, window).isBlind(artifacts))
                .map(clusterHistory -> clusterHistory.cluster)
                .toList());
  }

  private <T> Stream<T> expected(
      Filter filter, Window window, Function<BruteForceAnswers, Stream<T>> ask) {
    return chosen(filter)
        .flatMap(clusterHistory -> ask.apply(new BruteForceAnswers(clusterHistory, window)));
  }

  private Stream<RandomClusterHistory> chosen(Filter filter) {
    return histories.stream()
        .filter(
            clusterHistory ->
                filter.clusters().isEmpty() || filter.clusters().contains(clusterHistory.cluster));
  }

  private static boolean admits(Filter filter, End from, End to, List<String> grants) {
    return Stream.of(from, to)
            .anyMatch(
                end -> filter.namespace() == null || filter.namespace().equals(end.namespace()))
        && Stream.of(from, to)
            .filter(end -> filter.kind() == null || filter.kind().toString().equals(end.kind()))
            .filter(
                end ->
                    filter.objectNamespace() == null
                        || filter.objectNamespace().equals(end.namespace()))
            .anyMatch(end -> filter.name() == null || filter.name().equals(end.name()))
        && (filter.grant() == null
            || grants.contains(filter.grant().replaceFirst("^" + to.namespace() + "/", "")));
  }

  private static Filter nameless(Filter filter) {
    return new Filter(filter.clusters(), filter.namespace(), filter.kind(), null, filter.grant());
  }

  private Filter filter() {
    String name = rarely(pick(NAMES));
    return new Filter(
        Stream.ofNullable(rarely(pick(histories).cluster)).toList(),
        rarely(pick(RandomClusterHistory.NAMESPACES)),
        rarely(pick(ENDS)),
        name,
        rarely(pick(List.of("x", "xy", "a/x", "a-b/xy"))),
        name == null ? null : maybe(pick(RandomClusterHistory.NAMESPACES)));
  }

  private Window range() {
    Instant since = start();
    return Window.between(
        maybe(since), maybe(since.plusMillis(pick(List.of(1, 1000, 4000, 30_000, 200_000)))), NOW);
  }

  /** Which of several records in a range's first millisecond it includes is left open. */
  private Instant start() {
    Instant time = time();
    boolean shared =
        histories.stream()
            .anyMatch(
                clusterHistory ->
                    clusterHistory.moments.stream().filter(at -> at.time().equals(time)).count()
                        > 1);
    return shared ? time.plusMillis(1) : time;
  }

  /** On, beside or well before some step, which may be in a gap or before the log. */
  private Instant time() {
    return pick(pick(histories).moments)
        .time()
        .plusMillis(pick(List.of(0, 0, 1, -1, -2500, -60_000)));
  }

  private <T> T maybe(T value) {
    return random.nextInt(6) == 0 ? null : value;
  }

  private <T> T rarely(T value) {
    return random.nextInt(4) == 0 ? value : null;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
