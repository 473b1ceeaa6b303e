package dev.grantline.sink;

import static dev.grantline.schemas.avro.RemovalReason.DUPLICATE;
import static dev.grantline.schemas.avro.RemovalReason.NOT_GRANTED;
import static dev.grantline.schemas.avro.RemovalReason.NOT_SELECTED;
import static dev.grantline.schemas.avro.RemovalReason.NOT_YIELDED;
import static dev.grantline.schemas.avro.RemovalReason.PROFILE_DELETED;
import static dev.grantline.schemas.avro.RemovalReason.TARGET_GONE;
import static dev.grantline.schemas.avro.RemovalReason.TEMPLATE_DELETED;
import static dev.grantline.schemas.avro.RemovalReason.TENANT_GONE;
import static dev.grantline.sink.SampleObjects.binding;
import static dev.grantline.sink.SampleObjects.grant;
import static dev.grantline.sink.SampleObjects.observed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Normaliser;
import dev.grantline.rules.Match;
import dev.grantline.rules.Tenancies;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.RemovalReason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test shows a write confirmed, and held back once one part of its reason is untrue. */
class WriteConfirmationTest {
  private static final ObjectId PROFILE = Kind.PROFILE.id("a", "all");
  private static final ObjectId TARGET = Kind.TARGET.id("hub", "east");
  private static final ObjectId GRANT = Kind.REFERENCE_GRANT.id("hub", "open");
  private static final ObjectId BINDING = Kind.RELEASE_BINDING.id("a", "old");
  private static final ObjectId VERSION = Kind.COMPONENT_VERSION.id("hub", "v1");
  private static final ObjectId TEMPLATE = Kind.GRANT_TEMPLATE.id("", "t");
  private static final ObjectId TENANT = Kind.NAMESPACE.id("", "a");
  private static final ObjectId GENERATED = Kind.REFERENCE_GRANT.id("a", "g");
  private static final String GENERATED_FIELDS =
      "metadata: {labels: {'%s': 'grantline', '%s': 't', '%s': 'a', '%s': 'a'}}, %s"
          .formatted(
              Names.MANAGED_BY,
              Names.TEMPLATE,
              Names.TENANT,
              Names.TENANT_UID,
              grant(Kind.PROFILE, "hub", Kind.TARGET));

  private static ScriptedServer server;

  private long now;
  private final ConsistentReads reads = new ConsistentReads(server.api, () -> now);
  private final WriteConfirmation confirmation = new WriteConfirmation(reads);

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    server = new ScriptedServer(directory);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void aProfileMatchesATargetOfAnotherNamespace() {
    server.objects.clear();
    server.errors.clear();
    server.lists.clear();
    server.put(
        PROFILE, "spec: {releaseRef: {name: 'app'}, targetSelector: {matchLabels: {a: 'b'}}}");
    server.put(TARGET, "metadata: {labels: {a: 'b'}}");
    server.put(GRANT, grant(Kind.PROFILE, "a", Kind.TARGET));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata: {uid: 'other'}, spec: {releaseRef: {name: 'app'}}",
        "metadata: {deletionTimestamp: 'now'}, spec: {releaseRef: {name: 'app'}}",
        "spec: {releaseRef: {name: 'other'}}",
        "spec: {releaseRef: {name: 'app'}, targetSelector: {matchLabels: {a: 'other'}}}"
      })
  void creatingAndRepointingNeedTheSameProfile(String changed) {
    assertThat(holds(create(TARGET))).isTrue();
    ApiWrite repoint = new ApiWrite.SetRelease(stored(BINDING, binding("all", "former")), "app");
    assertThat(holds(repoint)).isTrue();

    server.put(PROFILE, changed);
    assertThat(holds(repoint)).isFalse();
    server.objects.remove(BINDING);
    assertThat(holds(create(TARGET))).isFalse();
  }

  @Test
  void creatingAndRepointingNeedTheProfileTheTargetAndTheGrant() {
    for (ObjectId needed : List.of(PROFILE, TARGET, GRANT)) {
      String object = server.objects.remove(needed);
      assertThat(holds(create(TARGET))).isFalse();
      assertThat(holds(new ApiWrite.SetRelease(stored(BINDING, binding("all", "former")), "app")))
          .isFalse();
      server.objects.remove(BINDING);
      server.objects.put(needed, object);
      assertThat(holds(create(TARGET))).isTrue();
    }
  }

  @Test
  void noBindingIsCreatedBesideOneThatServes() {
    server.put(BINDING, binding("all", "app"));

    assertThat(holds(create(TARGET))).isFalse();
  }

  @Test
  void aRefusedBindingGoesOnlyWithoutAGrantAndNeedsNoListOfTargets() {
    ApiWrite delete = delete(BINDING, binding("all", "app"), NOT_GRANTED);
    assertThat(holds(delete)).isFalse();

    server.put(GRANT, grant(Kind.PROFILE, "a", Kind.REGISTRY));
    assertThat(holds(delete)).isTrue();
    assertThat(server.lists).noneMatch(path -> path.endsWith("targets"));
  }

  @Test
  void aBindingGoesWithItsTargetOnlyForTheReasonThatWasGiven() {
    ApiWrite gone = delete(BINDING, binding("all", "app"), TARGET_GONE);
    ApiWrite unselected = delete(BINDING, binding("all", "app"), NOT_SELECTED);
    assertThat(List.of(holds(gone), holds(unselected))).containsExactly(false, false);

    server.put(TARGET, "");
    assertThat(List.of(holds(gone), holds(unselected))).containsExactly(false, true);

    server.objects.remove(TARGET);
    assertThat(List.of(holds(gone), holds(unselected))).containsExactly(true, false);
  }

  @Test
  void aDuplicateGoesOnlyWhileAnotherStays() {
    ApiWrite delete = delete(BINDING, binding("all", "app"), DUPLICATE);
    assertThat(holds(delete)).isFalse();

    server.put(Kind.RELEASE_BINDING.id("a", "first"), binding("all", "app"));
    assertThat(holds(delete)).isTrue();
  }

  @Test
  void aFormerProfilesBindingGoesOnlyAfterItsReplacementExists() {
    assertThat(holds(delete(BINDING, binding("all", "app"), PROFILE_DELETED))).isFalse();
    ApiWrite delete = delete(BINDING, binding("former", "app"), PROFILE_DELETED);
    assertThat(holds(delete)).isFalse();

    server.put(Kind.RELEASE_BINDING.id("a", "new"), binding("all", "app"));
    assertThat(holds(delete)).isTrue();
  }

  @Test
  void liftingARefusalNeedsTheGrantAndTheObjectAsDescribed() {
    server.put(VERSION, "spec: {componentRef: {name: 'app'}}");
    assertThat(holds(lift())).isFalse();
    server.put(GRANT, grant(Kind.RELEASE, "a", Kind.COMPONENT_VERSION));
    assertThat(holds(lift())).isTrue();

    server.put(VERSION, "spec: {componentRef: {name: 'other'}}");
    assertThat(holds(lift())).isFalse();
    server.objects.remove(VERSION);
    assertThat(holds(lift())).isFalse();
  }

  @Test
  void aRefusalIsLiftedThoughTheComponentVersionIsUnreadable() {
    server.put(GRANT, grant(Kind.RELEASE, "a", Kind.COMPONENT_VERSION));
    ApiWrite withoutUniqueName = lift(null);
    server.put(VERSION, "spec: {componentRef: {name: 'app'}}");
    assertThat(holds(withoutUniqueName)).isFalse();

    server.put(VERSION, "spec: {componentRef: {name: '%s'}}".formatted("x".repeat(100_000)));
    assertThat(holds(withoutUniqueName)).isTrue();
  }

  @Test
  void aNotGrantedIsCheckedAgainstTheGrantsOnlyWhenAskedTo() {
    ObservedObject binding = observed(BINDING, binding("all", "app"));
    Condition refused = new Condition("TargetResolved", false, "NotGranted", "");
    ApiWrite refusal =
        WritePlanner.decide(
            SampleObjects.status(binding.state(), refused, null), binding, Instant.EPOCH);
    confirmation.confirmRefusal(refusal, ++now);

    server.put(GRANT, grant(Kind.RELEASE_BINDING, "a", Kind.TARGET));
    assertThat(holds(refusal)).isTrue();
    assertThat(server.lists).hasSize(1);
    assertThatThrownBy(() -> confirmation.confirmRefusal(refusal, ++now))
        .isInstanceOf(WriteConfirmation.Contradicted.class);
  }

  @Test
  void aBindingIsNotCalledResolvedWithoutItsTarget() {
    server.put(GRANT, grant(Kind.RELEASE_BINDING, "a", Kind.TARGET));
    ApiWrite lift =
        lift(
            BINDING,
            binding("all", "app"),
            new Condition("TargetResolved", true, "Resolved", "Target resolved: east"),
            null);
    assertThat(holds(lift)).isTrue();

    server.objects.remove(TARGET);
    assertThat(holds(lift)).isFalse();
  }

  @Test
  void aSinkWithOnlyTheRightsThatItAsksForConfirmsTheGrant() {
    server.errors.put(Kind.COMPONENT_VERSION, 403);
    assertThat(holds(lift())).isFalse();

    server.put(GRANT, grant(Kind.RELEASE, "a", Kind.COMPONENT_VERSION));
    assertThat(holds(lift())).isTrue();
  }

  @Test
  void aTemplatesGrantIsWrittenOnlyWhileTheTemplateYieldsIt() {
    putTemplate("a");
    ObjectState grant =
        Normaliser.PLAIN.normalise(
            Kind.REFERENCE_GRANT, SampleObjects.object(GENERATED, GENERATED_FIELDS));
    DesiredGenerated desired =
        new DesiredGenerated(GENERATED, grant.getLabels(), grant.getSpec(), null);
    ApiWrite create = new ApiWrite.Generate(desired, null);
    assertThat(holds(create)).isTrue();
    ApiWrite edit =
        new ApiWrite.Generate(desired, stored(GENERATED, GENERATED_FIELDS.replace("hub", "x")));
    assertThat(holds(edit)).isTrue();

    putTemplate("b");
    assertThat(List.of(holds(create), holds(edit))).containsOnly(false);
  }

  @Test
  void aTemplatesGrantGoesOnlyForTheReasonThatWasGiven() {
    putTemplate("a");
    List<ApiWrite> deletes =
        List.of(NOT_YIELDED, TEMPLATE_DELETED, TENANT_GONE).stream()
            .map(reason -> delete(GENERATED, GENERATED_FIELDS, reason))
            .toList();
    assertThat(deletes).map(this::holds).containsExactly(false, false, false);
    putTemplate("b");
    assertThat(deletes).map(this::holds).containsExactly(true, false, false);
    server.objects.remove(TEMPLATE);
    assertThat(deletes).map(this::holds).containsExactly(false, true, false);
    server.objects.remove(TENANT);
    assertThat(deletes).map(this::holds).containsExactly(false, false, true);
  }

  @Test
  void aRolloutReadsEachListOnce() {
    List<ObjectId> targets =
        IntStream.range(0, 500).mapToObj(i -> Kind.TARGET.id("hub", "t" + i)).toList();
    targets.forEach(target -> server.put(target, "metadata: {labels: {a: 'b'}}"));

    targets.forEach(target -> confirmation.confirm(create(target), 0));

    assertThat(server.lists).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void aListVouchesOnlyForWritesThatWereNeededBeforeItBegan() {
    confirmation.confirm(create(TARGET), 0);
    server.objects.remove(GRANT);
    confirmation.confirm(create(TARGET), 0);

    now = 1;
    assertThatThrownBy(() -> confirmation.confirm(create(TARGET), 1))
        .isInstanceOf(WriteConfirmation.Contradicted.class);
  }

  @Test
  void aListVouchesOnlyForAWhile() {
    confirmation.confirm(create(TARGET), 0);
    server.objects.remove(GRANT);

    now = Duration.ofSeconds(3).toNanos();
    assertThatThrownBy(() -> confirmation.confirm(create(TARGET), 0))
        .isInstanceOf(WriteConfirmation.Contradicted.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {403, 404})
  void aFailedListIsNeitherEmptyNorAnAnswerToTheWrite(int status) {
    server.errors.put(Kind.TARGET, status);

    assertThatThrownBy(() -> holds(delete(BINDING, binding("all", "app"), TARGET_GONE)))
        .isNotInstanceOf(ApiFailure.class)
        .hasMessageContaining("could not be confirmed");
  }

  /** Over new lists. */
  private boolean holds(ApiWrite write) {
    try {
      confirmation.confirm(write, ++now);
      return true;
    } catch (WriteConfirmation.Contradicted e) {
      return false;
    }
  }

  private static void putTemplate(String tenant) {
    server.put(Tenancies.KUBE_SYSTEM, "");
    server.put(TENANT, "");
    server.put(
        TEMPLATE,
        """
        spec: {tenants: {names: ['%s']}, grants: [
          {name: 'g', from: [{kind: 'Profile', namespace: 'hub'}], to: [{kind: 'Target'}]}]}
        """
            .formatted(tenant));
  }

  private static ApiWrite create(ObjectId target) {
    ObjectId id = Kind.RELEASE_BINDING.id("a", new Match(PROFILE, target).bindingName(0));
    return new ApiWrite.CreateBinding(
        new DesiredBinding(id, new Owner(Kind.GROUP, "Profile", "all", "all"), target, "app"));
  }

  private static ApiWrite delete(ObjectId id, String fields, RemovalReason reason) {
    return new ApiWrite.Delete(stored(id, fields), reason);
  }

  private static ObjectState stored(ObjectId id, String fields) {
    server.put(id, fields);
    return observed(id, fields).state();
  }

  private static ApiWrite lift() {
    return lift("app");
  }

  private static ApiWrite lift(String uniqueName) {
    return lift(
        Kind.RELEASE.id("a", "app"),
        "spec: {componentVersionRef: {namespace: 'hub', name: 'v1'}}",
        new Condition(
            "ComponentVersionResolved", true, "Resolved", "ComponentVersion resolved: v1"),
        uniqueName);
  }

  private static ApiWrite lift(ObjectId id, String fields, Condition resolved, String uniqueName) {
    ObservedObject refused =
        observed(
            id,
            "%s, status: {conditions: [{type: '%s', reason: 'NotGranted'}]}"
                .formatted(fields, resolved.getType()));
    return WritePlanner.decide(
        SampleObjects.status(refused.state(), resolved, uniqueName), refused, Instant.EPOCH);
  }
}
