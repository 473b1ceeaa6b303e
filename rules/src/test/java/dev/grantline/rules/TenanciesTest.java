package dev.grantline.rules;

import static dev.grantline.rules.fixtures.TemplateObjects.TENANT;
import static dev.grantline.rules.fixtures.TemplateObjects.consenting;
import static dev.grantline.rules.fixtures.TemplateObjects.entry;
import static dev.grantline.rules.fixtures.TemplateObjects.namespace;
import static dev.grantline.rules.fixtures.TemplateObjects.teams;
import static dev.grantline.rules.fixtures.TemplateObjects.template;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Requirement;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.Selector;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateRoleBinding;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TenanciesTest {
  private static final TemplateGrant OWN =
      entry(TENANT, "access", Kind.PROFILE, "provider", Kind.TARGET);
  private static final TemplateGrant SHARED =
      entry("catalog", TENANT, Kind.RELEASE, TENANT, Kind.COMPONENT_VERSION);
  private static final ObjectDraft TEAMS = template("teams", teams(OWN, SHARED));

  private final TemplateTestCluster cluster = new TemplateTestCluster(1);

  @BeforeEach
  void start() {
    cluster.discover(consenting("catalog"), namespace("team-a"), namespace("other"));
  }

  @Test
  void backFillsExistingTenantsAndFollowsNewOnes() {
    cluster.put(TEAMS);
    assertThat(cluster.ready("teams")).startsWith("Pending");
    assertThat(cluster.settle()).containsExactly("catalog/team-a", "team-a/access");

    cluster.put(namespace("team-b"));
    cluster.put(namespace("team-a").terminating());

    assertThat(cluster.settle()).containsExactly("catalog/team-b", "team-b/access");
    assertThat(cluster.ready("teams")).startsWith("Generated");
    assertThat(cluster.status("teams").getCounts())
        .isEqualTo(Map.of("tenants", 1L, "grants", 2L, "roleBindings", 0L));
    assertThat(cluster.results.trail(Revocation.class))
        .extracting(revocation -> revocation.getCause().getTemplate())
        .containsExactly("teams", "teams");
  }

  @Test
  void aSelectorNeverChoosesKubernetesOwnNamespaces() {
    Selector unlabelled =
        new Selector(List.of(new Requirement(Names.CONSENT, "DoesNotExist", List.of())), null);
    cluster.put(
        template(
            "teams",
            new TemplateSpec(List.of(), unlabelled, List.of(OWN), List.of(), false, null)));

    assertThat(cluster.settle()).containsExactly("other/access", "team-a/access");
  }

  @Test
  void choosingNothingMeansNoTenant() {
    cluster.put(
        template("teams", new TemplateSpec(List.of(), null, List.of(OWN), List.of(), false, null)));

    assertThat(cluster.settle()).isEmpty();
    assertThat(cluster.ready("teams")).startsWith("Generated");
  }

  @Test
  void namesANamespaceOfTheTenantsThatDoesNotConsent() {
    cluster.put(
        template(
            "teams", teams(entry(TENANT + "-prod", "access", Kind.PROFILE, TENANT, Kind.TARGET))));

    assertThat(cluster.settle()).isEmpty();
    assertThat(cluster.ready("teams")).startsWith("NamespaceNotConsenting").contains("team-a-prod");
  }

  @Test
  void leavesAnothersObjectAloneUntilItIsHandedOver() {
    ObjectDraft theirs =
        SolarObjects.grant("team-a/access", Kind.RELEASE, "other", Kind.COMPONENT_VERSION);
    cluster.put(theirs, TEAMS);
    cluster.settle();
    assertThat(cluster.objects).containsValue(theirs);
    assertThat(cluster.ready("teams")).startsWith("Conflict: ReferenceGrant team-a/access");

    cluster.put(theirs.label(Names.TEMPLATE, "teams").label(Names.TENANT, "team-a"));
    cluster.settle();

    assertThat(cluster.ready("teams")).startsWith("Generated");
  }

  @Test
  void putsBackLabelsThatAnEditRemovedOrSpoilt() {
    cluster.put(TEAMS);
    cluster.settle();
    ObjectId id = Kind.REFERENCE_GRANT.id("catalog", "team-a");
    ObjectDraft generated = cluster.objects.get(id);

    for (ObjectDraft edit :
        List.of(generated.withoutLabels(), generated.label(Names.TEMPLATE, "typo"))) {
      cluster.put(edit);
      assertThat(cluster.ready("teams")).startsWith("Pending");
      cluster.settle();
      assertThat(cluster.objects).containsEntry(id, generated);
    }

    cluster.put(generated.withoutLabels().uid("made by hand"));
    assertThat(cluster.write()).isFalse();
    assertThat(cluster.ready("teams")).startsWith("Conflict");
  }

  @Test
  void anObjectCanBeHandedToAnotherTemplateOrTakenOnceItsOwnIsGone() {
    cluster.put(TEAMS);
    cluster.settle();
    ObjectDraft own = cluster.objects.get(Kind.REFERENCE_GRANT.id("team-a", "access"));
    ObjectDraft shared = cluster.objects.get(Kind.REFERENCE_GRANT.id("catalog", "team-a"));

    cluster.put(template("next", teams(OWN)), own.label(Names.TEMPLATE, "next"));
    assertThat(cluster.write()).isFalse();
    assertThat(cluster.ready("next")).startsWith("Generated");

    cluster.delete(TEAMS.id());
    cluster.put(shared.withoutLabels(), TEAMS);
    assertThat(cluster.write()).isFalse();
    assertThat(cluster.ready("teams")).startsWith("Conflict: ReferenceGrant catalog/team-a");
  }

  @Test
  void ofTwoTemplatesThatWantOneNameTheOtherStillGetsItWhenOneGoes() {
    cluster.put(template("first", teams(OWN)), template("second", teams(OWN)));
    cluster.delete(Kind.GRANT_TEMPLATE.id("", "second"));

    assertThat(cluster.settle()).containsExactly("team-a/access");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatIsLeftByADeletedOrInvalidTemplateGoesOnlyWithItsTenantOrItsConsent(boolean deleted) {
    cluster.put(TEAMS, namespace("team-b"));
    List<String> all = cluster.settle();
    if (deleted) {
      cluster.delete(TEAMS.id());
    } else {
      cluster.put(template("teams", teams(OWN, OWN)));
      assertThat(cluster.ready("teams")).startsWith("Invalid").endsWith("is there twice");
    }
    cluster.put(namespace("team-c"));
    assertThat(cluster.settle()).hasSize(4).isEqualTo(all);

    cluster.put(namespace("team-a").uid("made anew"));
    assertThat(cluster.settle()).containsExactly("catalog/team-b", "team-b/access");

    cluster.put(namespace("catalog"));
    assertThat(cluster.settle()).containsExactly("team-b/access");
  }

  @Test
  void aTemplateThatAsksForItTakesItsObjectsAlong() {
    cluster.put(
        template("teams", TemplateSpec.newBuilder(teams(OWN)).setDeletesObjects(true).build()));
    assertThat(cluster.settle()).isNotEmpty();

    cluster.delete(TEAMS.id());

    assertThat(cluster.settle()).isEmpty();
  }

  @Test
  void removesNothingBeforeItKnowsTheNamespaces() {
    cluster.put(TEAMS);
    cluster.settle();
    TemplateTestCluster restarted =
        new TemplateTestCluster(
            1, cluster.objects.get(Kind.REFERENCE_GRANT.id("catalog", "team-a")));
    assertThat(restarted.settle()).containsExactly("catalog/team-a");

    restarted.discover(consenting("catalog"));

    assertThat(restarted.settle()).isEmpty();
  }

  @Test
  void replacesARoleBindingWhoseRoleChanges() {
    for (String role : List.of("view", "edit")) {
      List<TemplateRoleBinding> bindings =
          List.of(new TemplateRoleBinding("members", role, TENANT + "-members"));
      cluster.put(
          template("teams", TemplateSpec.newBuilder(teams()).setRoleBindings(bindings).build()));

      assertThat(cluster.settle()).containsExactly("team-a/members");
      assertThat(cluster.objects.get(Kind.ROLE_BINDING.id("team-a", "members")).state().getSpec())
          .isEqualTo(new RoleBindingSpec(role, List.of("team-a-members"), false));
    }
  }
}
