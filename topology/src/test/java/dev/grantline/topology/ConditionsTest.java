package dev.grantline.topology;

import static dev.grantline.rules.fixtures.SolarObjects.componentVersion;
import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.registry;
import static dev.grantline.rules.fixtures.SolarObjects.registryBinding;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.releaseBinding;
import static dev.grantline.rules.fixtures.SolarObjects.renderArtifact;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static dev.grantline.schemas.Kind.COMPONENT_VERSION;
import static dev.grantline.schemas.Kind.REGISTRY;
import static dev.grantline.schemas.Kind.RELEASE;
import static dev.grantline.schemas.Kind.RELEASE_BINDING;
import static dev.grantline.schemas.Kind.RENDER_ARTIFACT;
import static dev.grantline.schemas.Kind.TARGET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.RegistrySpec;
import dev.grantline.schemas.avro.ReleaseSpec;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConditionsTest extends TopologyTestBase {
  private final ObjectDraft version = componentVersion("catalog/v1", "podinfo");
  private final ObjectDraft release = release("team/app", "catalog/v1");
  private final ObjectDraft versions =
      grant("catalog/versions", RELEASE, "team", COMPONENT_VERSION);
  private final ObjectDraft target = target("edge/one", "infra/harbor");

  @Test
  void releaseIsRefusedThenNotFoundThenResolved() {
    log.snapshot(release);
    assertThat(cluster.conditions(release))
        .containsExactly(
            "ComponentVersionResolved=false NotGranted: no ReferenceGrant permits access to ComponentVersion in namespace catalog");
    log.put(versions);
    assertThat(cluster.conditions(release))
        .containsExactly("ComponentVersionResolved=false NotFound: ComponentVersion not found: v1");
    log.put(version);
    assertThat(cluster.conditions(release))
        .containsExactly("ComponentVersionResolved=true Resolved: ComponentVersion resolved: v1");
  }

  @Test
  void refusalDoesNotRevealWhetherTheObjectExists() {
    log.snapshot(release);
    var whileMissing = cluster.status(release);
    log.put(version);
    assertThat(cluster.status(release)).isEqualTo(whileMissing);
  }

  @Test
  void effectiveUniqueNameIsTheComponentsUnlessTheReleaseHasItsOwn() {
    log.snapshot(release, version, versions);
    assertThat(cluster.status(release).getEffectiveUniqueName()).isEqualTo("podinfo");
    log.put(release.spec(new ReleaseSpec("mine")));
    assertThat(cluster.status(release).getEffectiveUniqueName()).isEqualTo("mine");
  }

  @Test
  void targetNeedsGrantThenRegistryThenSecret() {
    log.snapshot(target);
    assertThat(cluster.conditions(target))
        .contains(
            "RegistryResolved=false NotGranted: No ReferenceGrant allows access to Registry harbor in namespace infra");
    log.put(grant("infra/g", TARGET, "edge", REGISTRY));
    assertThat(cluster.conditions(target))
        .contains("RegistryResolved=false NotFound: Registry not found: harbor");
    log.put(registry("infra/harbor").spec(new RegistrySpec(false)));
    assertThat(cluster.conditions(target))
        .contains(
            "RegistryResolved=false MissingSolarSecretRef: Registry does not have SolarSecretRef set, required for rendering");
    log.put(registry("infra/harbor"));
    assertThat(cluster.conditions(target))
        .contains("RegistryResolved=true Resolved: Registry resolved: harbor");
  }

  @Test
  void releasesRenderedFollowsGrantsTwoReferencesAway() {
    log.snapshot(target, release, version, versions, releaseBinding("team/b", "edge/one", "app"));
    assertThat(cluster.conditions(target))
        .contains(
            "ReleasesRendered=false NoReleaseBindings: No ReleaseBindings found for this target");
    log.put(grant("edge/g", RELEASE_BINDING, "team", TARGET));
    assertThat(cluster.conditions(target))
        .contains("ReleasesRendered=false Pending: Waiting for release RenderTasks to complete");
    log.delete(versions);
    assertThat(cluster.conditions(target))
        .contains(
            "ReleasesRendered=false MissingDependencies: One or more bound Releases or ComponentVersions not found");
    assertThat(cluster.lastWritten).doesNotHaveDuplicates();
  }

  @Test
  void terminatingBindingGetsNoStatusButStaysVisible() {
    ObjectDraft binding = releaseBinding("edge/b", "one", "missing");
    log.snapshot(target, binding);
    log.put(binding.terminating());
    assertThat(cluster.status(binding)).isNull();
    assertThat(cluster.reasons(target)).contains("MissingDependencies");
  }

  @ParameterizedTest
  @EnumSource(names = {"RELEASE_BINDING", "REGISTRY_BINDING"})
  void bindingIsRefusedThenNotFoundThenResolved(Kind kind) {
    ObjectDraft binding = ObjectDraft.of(kind, "team/b").referring(TARGET, "edge/one");
    log.snapshot(binding);
    assertThat(cluster.conditions(binding))
        .containsExactly(
            "TargetResolved=false NotGranted: No ReferenceGrant allows access to Target one in namespace edge");
    log.put(grant("edge/g", kind, "team", TARGET));
    assertThat(cluster.conditions(binding))
        .containsExactly("TargetResolved=false NotFound: Target not found: one");
    log.put(target);
    assertThat(cluster.conditions(binding))
        .containsExactly("TargetResolved=true Resolved: Target resolved: one");
  }

  @Test
  void onlyReleaseBindingsCrossIntoTheirOwnNamespaceByNamingIt() {
    ObjectDraft spelled = releaseBinding("edge/spelled", "edge/one", "app");
    ObjectDraft plain = releaseBinding("edge/plain", "one", "app");
    ObjectDraft registryBinding = registryBinding("edge/spelled", "edge/one");
    log.snapshot(target, spelled, plain, registryBinding);
    assertThat(cluster.reasons(spelled)).containsExactly("NotGranted");
    assertThat(cluster.reasons(plain)).containsExactly("Resolved");
    assertThat(cluster.reasons(registryBinding)).containsExactly("Resolved");
    log.put(grant("edge/self", RELEASE_BINDING, "edge", TARGET));
    assertThat(cluster.reasons(spelled)).containsExactly("Resolved");
  }

  @Test
  void renderArtifactIsOnlyAuditedAndNeedsItsOwnGrant() {
    ObjectDraft artifact = renderArtifact("edge/chart", "infra/harbor");
    log.snapshot(artifact, grant("infra/targets", TARGET, "edge", REGISTRY));
    log.put(grant("infra/artifacts", RENDER_ARTIFACT, "edge", REGISTRY));
    assertThat(cluster.status(artifact)).isNull();
    assertThat(cluster.accessHistory())
        .containsExactly(
            "DENIED, as RenderArtifact edge/chart was CREATED",
            "GRANTED, as ReferenceGrant infra/artifacts was CREATED");
  }

  @Test
  void nearMissesPermitNothing() {
    log.snapshot(
        release,
        version,
        grant("team/wrong-namespace", RELEASE, "team", COMPONENT_VERSION),
        grant("catalog/from-half", RELEASE, "team", REGISTRY),
        grant("catalog/to-half", TARGET, "team", COMPONENT_VERSION),
        grant("catalog/wildcard", RELEASE, "*", COMPONENT_VERSION),
        grant("catalog/empty", List.of(), List.of()),
        grant(
            "catalog/misspelt",
            List.of(
                new GrantFrom(Kind.GROUP, "release", "team"), new GrantFrom("", "Release", "team")),
            List.of(SolarObjects.to(COMPONENT_VERSION))));
    assertThat(cluster.reasons(release)).containsExactly("NotGranted");
  }

  @Test
  void terminatingGrantStillCounts() {
    log.snapshot(release, version, versions.terminating());
    assertThat(cluster.reasons(release)).containsExactly("Resolved");
  }

  @Test
  void objectWithoutItsReferenceIsNotFound() {
    ObjectDraft bare = ObjectDraft.of(RELEASE, "team/bare");
    log.snapshot(bare);
    assertThat(cluster.reasons(bare)).containsExactly("NotFound");
  }

  @Test
  void editingOneReleaseWritesOnlyItsOwnStatus() {
    log.snapshot(release, version, versions, releaseBinding("team/b", "edge/one", "app"), target);
    log.put(release.generation(2));
    assertThat(cluster.lastWritten)
        .containsExactly(
            Aspect.STATUS.key(log.cluster(), release.id()), Aspect.PROGRESS.key(log.cluster()));
  }
}
