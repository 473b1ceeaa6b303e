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

/** Random edits of a template, whose writes land in random order. */
class TemplateWriteOrderPropertyTest {
  private static final String TEAM = "team-a";

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 20));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void noWriteClosesWhatIsToStayOrOpensWhatIsNotToBe(long seed) {
    Random random = new Random(seed);
    TemplateTestCluster cluster = new TemplateTestCluster(seed);
    cluster.discover(consenting("catalog"), namespace(TEAM));
    for (int edit = 0; edit < 20; edit++) {
      List<TemplateGrant> grants = randomGrants(random);
      Set<Permission> before = open(cluster);
      Set<Permission> after = allowedBy(grants);
      cluster.put(template("teams", teams(grants.toArray(TemplateGrant[]::new))));

      // One edit in four is overtaken by the next.
      boolean overtaken = random.nextInt(4) == 0;
      for (int left = overtaken ? random.nextInt(4) : 100; left > 0 && cluster.write(); left--) {
        assertThat(open(cluster)).containsAll(Sets.intersection(before, after));
        assertThat(Sets.difference(open(cluster), Sets.union(before, after))).isEmpty();
      }

      if (!overtaken) {
        assertThat(open(cluster)).isEqualTo(after);
        assertThat(cluster.settle()).hasSameSizeAs(grants);
        assertThat(cluster.ready("teams")).startsWith("Generated");
      }
    }
  }

  private static List<TemplateGrant> randomGrants(Random random) {
    List<TemplateGrant> grants = new ArrayList<>();
    for (String namespace : List.of(TENANT, "catalog")) {
      for (String name : some(random, "a", "b", "c")) {
        grants.add(
            new TemplateGrant(
                TENANT + "-" + name,
                namespace,
                some(random, "x", "y", "z").stream()
                    .map(from -> SolarObjects.from(Kind.RELEASE, from))
                    .toList(),
                some(random, Kind.TARGET, Kind.REGISTRY).stream().map(SolarObjects::to).toList()));
      }
    }
    return grants;
  }

  /** At least one. */
  @SafeVarargs
  private static <T> List<T> some(Random random, T... all) {
    T certain = all[random.nextInt(all.length)];
    return Stream.of(all).filter(each -> each.equals(certain) || random.nextInt(3) == 0).toList();
  }

  private static Set<Permission> allowedBy(List<TemplateGrant> grants) {
    Set<Permission> allowed = new HashSet<>();
    for (TemplateGrant grant : grants) {
      String namespace = grant.getNamespace().replace(TENANT, TEAM);
      grant
          .getFrom()
          .forEach(
              from ->
                  grant.getTo().forEach(to -> allowed.add(new Permission(from, to, namespace))));
    }
    return allowed;
  }

  /** According to the trail. */
  private static Set<Permission> open(TemplateTestCluster cluster) {
    return OpenAccesses.after(cluster.results.trail()).permissions().stream()
        .map(OpenAccesses.Covered::permission)
        .collect(toSet());
  }
}
