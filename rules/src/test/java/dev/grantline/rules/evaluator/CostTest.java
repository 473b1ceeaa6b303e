package dev.grantline.rules.evaluator;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.profile;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import dev.grantline.rules.evaluator.internal.InMemoryIndex;
import dev.grantline.rules.evaluator.internal.InMemoryTable;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.RecordedResults;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Four times as much of what a tenant controls costs about four times as much, and not sixteen.
 * Cost is counted in reads and writes of the tables, so no clock decides.
 */
class CostTest {
  private static final int SMALL = 200;

  private long accesses;

  static Stream<Arguments> shapes() {
    return Stream.of(
        shape(
            "Profiles and Targets in a snapshot", (log, n) -> log.snapshot(ownTargets(n, "team"))),
        shape(
            "Profiles, then Targets, one by one",
            (log, n) -> {
              log.snapshot();
              log.put(ownTargets(n, "team"));
            }),
        shape(
            "Targets, then Profiles, one by one",
            (log, n) -> {
              log.snapshot();
              Lists.reverse(List.of(ownTargets(n, "team"))).forEach(log::put);
            }),
        shape(
            "a grant between Profiles and Targets",
            (log, n) -> {
              log.snapshot(ownTargets(n, "user"));
              log.put(grant("user/g", Kind.PROFILE, "team", Kind.TARGET));
            }),
        shape(
            "entries of a grant, and Targets",
            (log, n) -> {
              List<GrantFrom> from =
                  IntStream.range(0, n)
                      .mapToObj(i -> SolarObjects.from(Kind.PROFILE, "n" + i))
                      .toList();
              log.snapshot(
                  profile("n7/p", "app"),
                  grant("user/g", from, List.of(SolarObjects.to(Kind.TARGET))));
              IntStream.range(0, n).forEach(i -> log.put(target("user/t" + i, "r")));
            }),
        shape(
            "labels of a Target, and namespaces that may see it",
            (log, n) -> {
              Map<String, String> labels = new HashMap<>();
              List<GrantFrom> from = new ArrayList<>();
              log.snapshot();
              for (int i = 0; i < n; i++) {
                labels.put("k" + i, "v");
                from.add(SolarObjects.from(Kind.PROFILE, "n" + i));
                log.put(profile("n" + i + "/p", "app").selecting("env", "In", "prod"));
              }
              log.put(grant("user/g", from, List.of(SolarObjects.to(Kind.TARGET))));
              ObjectState bare = target("user/t", "r").state();
              log.put(new ObjectDraft(ObjectState.newBuilder(bare).setLabels(labels).build()));
            }),
        shape(
            "bindings forged for one match",
            (log, n) -> {
              ObjectDraft owner = profile("team/p", "app");
              log.snapshot(owner, target("team/t", "r"));
              IntStream.range(0, n)
                  .forEach(i -> log.put(releaseBinding("team/b" + i, "t", "app").ownedBy(owner)));
            }),
        shape(
            "grants with a template's labels",
            (log, n) -> {
              log.snapshot();
              for (int i = 0; i < n; i++) {
                log.put(
                    grant("team/g" + i, List.of(), List.of())
                        .label(Names.TEMPLATE, "teams")
                        .label(Names.TENANT, "team"));
              }
            }));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shapes")
  void costGrowsNoFasterThanTheInput(String name, ObjIntConsumer<ChainedLog> shape) {
    assertThat(cost(shape, 4 * SMALL)).as(name).isLessThan(6 * cost(shape, SMALL));
  }

  private static Arguments shape(String name, ObjIntConsumer<ChainedLog> writes) {
    return Arguments.of(name, writes);
  }

  /** Each Profile selects one Target, by a label that all have and one that no other has. */
  private static ObjectDraft[] ownTargets(int count, String namespace) {
    Requirement shared = new Requirement("env", "In", List.of("prod"));
    Stream<ObjectDraft> profiles =
        IntStream.range(0, count)
            .mapToObj(
                i -> {
                  Requirement own = new Requirement("site", "In", List.of("s" + i));
                  return profile("team/p" + i, "app")
                      .spec(new ProfileSpec(new Selector(List.of(shared, own), null)));
                });
    Stream<ObjectDraft> targets =
        IntStream.range(0, count)
            .mapToObj(
                i -> target(namespace + "/t" + i, "r").label("env", "prod").label("site", "s" + i));
    return Stream.concat(profiles, targets).toArray(ObjectDraft[]::new);
  }

  private long cost(ObjIntConsumer<ChainedLog> shape, int size) {
    Tables tables =
        new Tables(
            table(),
            table(),
            table(),
            counting(Shelves.class, new InMemoryIndex()),
            table(),
            table(),
            table());
    Evaluator evaluator = new Evaluator(tables);
    RecordedResults results = new RecordedResults();
    AtomicReference<Cursor> cursor = new AtomicReference<>(Chain.START);
    ChainedLog log =
        new ChainedLog(
            "hub",
            entry -> {
              Chain.Step step = Chain.follow(cursor.get(), entry.logged());
              cursor.set(step.cursor());
              evaluator.apply(step, results);
            });
    accesses = 0;
    shape.accept(log, size);
    assertThat(accesses).isGreaterThan(size);
    return accesses;
  }

  @SuppressWarnings("unchecked") // A proxy has no type argument.
  private <V> Table<V> table() {
    return counting(Table.class, new InMemoryTable<V>());
  }

  /** Counts each call, and each key that a scan returns. */
  private <T> T counting(Class<T> type, T real) {
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          if (method.getName().equals("under")) {
            return counting(type, type.cast(method.invoke(real, arguments)));
          }
          Object result = method.invoke(real, arguments);
          accesses += 1 + (result instanceof List<?> keys ? keys.size() : 0);
          return result;
        });
  }
}
