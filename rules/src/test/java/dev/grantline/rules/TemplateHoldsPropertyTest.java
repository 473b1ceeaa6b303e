package dev.grantline.rules;

import static dev.grantline.rules.fixtures.TemplateObjects.TENANT;
import static dev.grantline.rules.fixtures.TemplateObjects.consenting;
import static dev.grantline.rules.fixtures.TemplateObjects.namespace;
import static dev.grantline.rules.fixtures.TemplateObjects.teams;
import static dev.grantline.rules.fixtures.TemplateObjects.template;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.TemplateGrant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random edits, obstacles and departures. The writes land in random order, and the sink crashes at
 * random, so that the next change finds the last one half done.
 */
class TemplateHoldsPropertyTest {
  private static final String TEAM = "team-a";
  private static final List<String> HOMES = List.of("catalog", "library", "store");

  private Random random;
  private TemplateTestCluster cluster;
  private final Set<String> consents = new HashSet<>(HOMES);
  private final List<TemplateGrant> grants = new ArrayList<>();
  private int names;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 60));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void whatIsToStayNeverClosesAndWhatIsEndedAlwaysDoes(long seed) {
    random = new Random(seed);
    cluster = new TemplateTestCluster(seed);
    cluster.discover(
        consenting("catalog"), consenting("library"), consenting("store"), namespace(TEAM));

    for (int step = 0; step < 40; step++) {
      Set<Permission> kept = Sets.intersection(open(), allowed()).immutableCopy();
      change();
      kept = Sets.intersection(kept, allowed()).immutableCopy();
      boolean crashes = random.nextInt(3) == 0;
      for (int left = crashes ? random.nextInt(3) : 200; left > 0 && cluster.write(); left--) {
        assertThat(open()).containsAll(kept);
      }
      if (!crashes) {
        assertThat(cluster.write()).as("more to write").isFalse();
        assertThat(open())
            .allMatch(this::isStillYieldedSomewhere)
            .allMatch(permission -> consents.contains(permission.getNamespace()));
      }
    }

    cluster.put(namespace(TEAM).terminating());
    cluster.settle();
    assertThat(open()).isEmpty();
  }

  /**
   * The obstacles are a lack of consent, a server that refuses to create, and a name that is taken.
   */
  private void change() {
    int index = random.nextInt(Math.max(1, grants.size()));
    String home = HOMES.get(random.nextInt(HOMES.size()));
    switch (grants.isEmpty() ? 0 : random.nextInt(8)) {
      case 0 ->
          grants.add(grant(home, Stream.of("x", "y", "z").map(from -> from + names).toList()));
      case 1 -> grants.remove(index);
      case 2, 3 -> move(index, home);
      case 4 -> narrow(index);
      case 5 -> {
        boolean withdraws = consents.remove(home) || !consents.add(home);
        cluster.put(withdraws ? namespace(home) : consenting(home));
      }
      case 6 ->
          cluster.refused =
              desired ->
                  desired.getId().getNamespace().equals(home)
                      && !cluster.objects.containsKey(desired.getId());
      default ->
          cluster.put(
              SolarObjects.grant(
                  home + "/" + TEAM + "-" + names, Kind.TARGET, "other", Kind.REGISTRY));
    }
    cluster.put(template("teams", teams(grants.toArray(TemplateGrant[]::new))));
  }

  /** Whatever the obstacle, what the grant allowed stays open in one of its two places. */
  private void move(int index, String home) {
    TemplateGrant old = grants.get(index);
    cluster.settle();
    Set<GrantFrom> admitted = admitted(old);
    grants.set(index, grant(home, old.getFrom().stream().map(GrantFrom::getNamespace).toList()));
    cluster.put(template("teams", teams(grants.toArray(TemplateGrant[]::new))));
    while (cluster.write()) {
      assertThat(admitted(old)).containsAll(admitted);
    }
  }

  private void narrow(int index) {
    TemplateGrant old = grants.get(index);
    List<GrantFrom> fewer = old.getFrom().subList(0, Math.max(1, old.getFrom().size() - 1));
    grants.set(index, TemplateGrant.newBuilder(old).setFrom(fewer).build());
  }

  private TemplateGrant grant(String home, List<String> from) {
    return new TemplateGrant(
        TENANT + "-" + names++,
        home,
        from.stream().map(namespace -> SolarObjects.from(Kind.RELEASE, namespace)).toList(),
        List.of(SolarObjects.to(Kind.COMPONENT_VERSION)));
  }

  private Set<GrantFrom> admitted(TemplateGrant grant) {
    return open().stream()
        .map(Permission::getFrom)
        .filter(grant.getFrom()::contains)
        .collect(toSet());
  }

  /** No two grants share an entry, so an entry that no grant has any more was removed. */
  private boolean isStillYieldedSomewhere(Permission permission) {
    return grants.stream().anyMatch(grant -> grant.getFrom().contains(permission.getFrom()));
  }

  private Set<Permission> allowed() {
    return grants.stream()
        .filter(grant -> consents.contains(grant.getNamespace()))
        .flatMap(
            grant ->
                grant.getFrom().stream()
                    .map(from -> new Permission(from, grant.getTo().get(0), grant.getNamespace())))
        .collect(toSet());
  }

  /** According to the trail, and without the grants that stand in the way. */
  private Set<Permission> open() {
    return OpenAccesses.after(cluster.results.trail()).permissions().stream()
        .map(OpenAccesses.Covered::permission)
        .filter(permission -> !permission.getFrom().getNamespace().equals("other"))
        .collect(toSet());
  }
}
