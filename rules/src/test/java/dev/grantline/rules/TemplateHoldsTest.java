package dev.grantline.rules;

import static dev.grantline.rules.fixtures.TemplateObjects.TENANT;
import static dev.grantline.rules.fixtures.TemplateObjects.consenting;
import static dev.grantline.rules.fixtures.TemplateObjects.entry;
import static dev.grantline.rules.fixtures.TemplateObjects.namespace;
import static dev.grantline.rules.fixtures.TemplateObjects.teams;
import static dev.grantline.rules.fixtures.TemplateObjects.template;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateRoleBinding;
import dev.grantline.schemas.avro.TemplateSpec;
import dev.grantline.schemas.internal.DropLimit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateHoldsTest {
  private static final TemplateGrant OWN =
      entry(TENANT, "access", Kind.PROFILE, "provider", Kind.TARGET);
  private static final TemplateGrant SHARED = releasesOf("catalog");
  private static final List<String> BOTH = List.of("catalog/team-a", "team-a/access");

  private final TemplateTestCluster cluster = new TemplateTestCluster(1);

  private static TemplateGrant releasesOf(String namespace) {
    return entry(namespace, TENANT, Kind.RELEASE, TENANT, Kind.COMPONENT_VERSION);
  }

  private List<String> edit(TemplateGrant... grants) {
    cluster.put(template("teams", teams(grants)));
    return cluster.settle();
  }

  private List<String> bind(String name, String role) {
    List<TemplateRoleBinding> bindings =
        List.of(new TemplateRoleBinding(name, role, TENANT + "-members"));
    cluster.put(
        template("teams", TemplateSpec.newBuilder(teams()).setRoleBindings(bindings).build()));
    return cluster.settle();
  }

  private List<String> roles() {
    return cluster.objects.values().stream()
        .flatMap(
            object ->
                object.state().getSpec() instanceof RoleBindingSpec binding
                    ? Stream.of(binding.getClusterRole())
                    : Stream.empty())
        .toList();
  }

  private static ObjectDraft limited(String limit, String prefix, TemplateGrant... grants) {
    TemplateSpec spec = TemplateSpec.newBuilder(teams(grants)).setNames(List.of(prefix)).build();
    return template("teams", spec).label(DropLimit.LIMIT_LABEL, limit);
  }

  @BeforeEach
  void start() {
    cluster.discover(consenting("catalog"), namespace("team-a"));
    assertThat(edit(OWN, SHARED)).isEqualTo(BOTH);
  }

  @Test
  void aGrantStaysUntilItsNewNamespaceCanTakeIt() {
    assertThat(edit(OWN, releasesOf("library"))).isEqualTo(BOTH);
    assertThat(cluster.ready("teams"))
        .startsWith("NamespaceNotConsenting")
        .contains("library", "1 tenant", "catalog/team-a");

    cluster.put(consenting("library"));
    assertThat(cluster.settle()).containsExactly("library/team-a", "team-a/access");
    assertThat(cluster.ready("teams")).startsWith("Generated");
  }

  @Test
  void aHoldOutlastsAnInvalidTemplateAndHoldsNoOtherRemoval() {
    edit(OWN, releasesOf("library"));
    edit(OWN, OWN);

    assertThat(edit(releasesOf("library"))).containsExactly("catalog/team-a");
    assertThat(edit(OWN)).containsExactly("team-a/access");
  }

  @Test
  void aGrantThatWasMissingBeforeHoldsNothing() {
    edit(OWN, SHARED, releasesOf("library"));

    assertThat(edit(OWN, releasesOf("library"))).containsExactly("team-a/access");
  }

  @Test
  void aTenantCannotKeepItsAccessByWithholdingConsent() {
    assertThat(edit(OWN, releasesOf(TENANT + "-data"))).containsExactly("team-a/access");
  }

  @Test
  void aRoleStaysUntilTheNewOneIsBound() {
    bind("members", "admin");
    cluster.refused =
        desired ->
            desired.getSpec() instanceof RoleBindingSpec binding
                && binding.getClusterRole().equals("view");

    bind("members", "view");
    assertThat(roles()).containsExactly("admin");
    assertThat(cluster.ready("teams"))
        .startsWith("Pending")
        .contains("--bind-role", "team-a/members");

    cluster.refused = desired -> false;
    assertThat(cluster.settle()).containsExactly("team-a/members");
    assertThat(roles()).containsExactly("view");
  }

  @Test
  void aTenantCannotKeepItsRoleByTakingNames() {
    bind("members", "admin");
    cluster.put(ObjectDraft.of(Kind.ROLE_BINDING, "team-a/readers"));
    String standIn = bind("readers", "view").get(1);
    assertThat(roles()).containsExactly("view");

    bind("members", "admin");
    cluster.put(ObjectDraft.of(Kind.ROLE_BINDING, standIn));
    bind("readers", "view");
    assertThat(roles()).isEmpty();
  }

  @Test
  void anObjectWithoutItsLabelsGoesWithItsTenant() {
    cluster.put(cluster.objects.get(Kind.REFERENCE_GRANT.id("catalog", "team-a")).withoutLabels());
    cluster.put(namespace("team-a").terminating());

    assertThat(cluster.settle()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "1, true", "2, false", "99%, true", "100%, false"})
  void anEditThatDropsTooManyTenantsIsHeld(String limit, boolean held) {
    cluster.put(namespace("team-b"), limited(limit, "team-*", SHARED));
    cluster.settle();

    cluster.put(limited(limit, "taem-*", SHARED));

    assertThat(cluster.settle()).hasSize(held ? 2 : 0);
    assertThat(cluster.ready("teams")).startsWith(held ? "TooManyTenantsDropped" : "Generated");
  }

  @Test
  void droppedTenantsStillLoseWhatIsRemovedAndGoWhenTheEditIsConfirmed() {
    cluster.put(namespace("team-b"), namespace("taem-x"));
    cluster.settle();
    ObjectDraft mistyped = limited("0", "taem-*", SHARED);

    cluster.put(limited("0", "taem-*", OWN, SHARED), mistyped);
    assertThat(cluster.settle()).containsExactly("catalog/team-a", "catalog/team-b");

    cluster.put(namespace("team-b").terminating());
    assertThat(cluster.settle()).containsExactly("catalog/team-a");
    String generation = String.valueOf(mistyped.state().getGeneration());
    assertThat(cluster.ready("teams"))
        .contains("1 tenant", DropLimit.ANNOTATION + "=" + generation);

    cluster.put(mistyped.label(DropLimit.CONFIRMED_LABEL, generation + "0"));
    assertThat(cluster.settle()).containsExactly("catalog/team-a");
    cluster.put(mistyped.label(DropLimit.CONFIRMED_LABEL, generation));
    assertThat(cluster.settle()).containsExactly("catalog/taem-x");
  }

  @Test
  void aDroppedTenantKeepsAGrantThatTheSameEditWouldExchange() {
    cluster.put(limited("0", "team-*", OWN));
    cluster.settle();

    cluster.put(
        limited("0", "taem-*", entry(TENANT, "access", Kind.PROFILE, "other", Kind.TARGET)));

    assertThat(cluster.settle()).containsExactly("team-a/access");
  }
}
