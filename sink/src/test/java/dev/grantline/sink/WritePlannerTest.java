package dev.grantline.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.RemovalReason;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class WritePlannerTest {
  private static final Instant NOW = Instant.parse("2024-03-04T08:00:00.250Z");
  private static final ObjectId BINDING = Kind.RELEASE_BINDING.id("a", "x");
  private static final Condition REFUSED = new Condition("Resolved", false, "NotGranted", "no");
  private static final Condition RESOLVED = new Condition("Resolved", true, "Resolved", "yes");
  private static final Condition PENDING = new Condition("ReleasesRendered", false, "Pending", "");
  private static final String STORED_REFUSAL =
      """
      {'type': 'Resolved', 'status': 'False', 'reason': 'NotGranted', 'message': 'no',
       'observedGeneration': 3, 'lastTransitionTime': 'then'}
      """;

  @Test
  void writesNothingOverTheDesiredStatus() {
    assertThat(patch(observed(Kind.RELEASE, STORED_REFUSAL), REFUSED)).isNull();
  }

  @Test
  void aRefusalIsUrgentAndKeepsOthersConditions() {
    ApiWrite.SetStatus write = patch(observed(Kind.RELEASE, "{'type': 'Theirs'}"), REFUSED);

    assertThat(write.urgency()).isEqualTo(ApiWrite.Urgency.REFUSAL);
    assertThat(write.status().at("/conditions/0").toString()).isEqualTo("{\"type\":\"Theirs\"}");
    assertThat(write.status().at("/conditions/1/reason").asString()).isEqualTo("NotGranted");
  }

  @Test
  void theTransitionTimeMovesOnlyWithTheStatus() {
    ObservedObject refused = observed(Kind.RELEASE, STORED_REFUSAL);
    String time = "/conditions/0/lastTransitionTime";

    assertThat(
            patch(refused, new Condition("Resolved", false, "NotFound", ""))
                .status()
                .at(time)
                .asString())
        .isEqualTo("then");
    assertThat(patch(refused, RESOLVED).status().at(time).asString())
        .isEqualTo("2024-03-04T08:00:00Z");
  }

  @Test
  void liftingARefusalIsMarkedForConfirmation() {
    assertThat(patch(observed(Kind.RELEASE, STORED_REFUSAL), RESOLVED).liftsRefusal()).isTrue();
    assertThat(patch(observed(Kind.RELEASE, ""), RESOLVED).liftsRefusal()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "MissingDependencies, true",
    "NoReleaseBindings, true",
    "AllRendered, false",
    "ReleaseFailed, false"
  })
  void pendingReplacesOnlyGrantlinesOwnReasons(String present, boolean replaced) {
    ObservedObject target =
        observed(Kind.TARGET, "{'type': 'ReleasesRendered', 'reason': '" + present + "'}");

    assertThat(patch(target, PENDING) != null).isEqualTo(replaced);
  }

  @Test
  void aZeroCountIsLeftOut() {
    ObjectState profile = observed(Kind.PROFILE, "").state();
    DesiredStatus none =
        new DesiredStatus(profile.getId(), "uid", 3L, List.of(), List.of(), null, 0L, Map.of());

    assertThat(WritePlanner.decide(none, new ObservedObject(profile, json("{}"), false), NOW))
        .isNull();
    assertThat(
            WritePlanner.decide(
                none, new ObservedObject(profile, json("{'matchedTargets': 2}"), false), NOW))
        .isInstanceOfSatisfying(
            ApiWrite.SetStatus.class,
            write -> assertThat(write.status().toString()).isEqualTo("{\"matchedTargets\":null}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'uid': 'new', 'generation': 3",
        "'uid': 'uid', 'generation': 4",
        "'uid': 'uid', 'generation': 3, 'deletionTimestamp': 'now'"
      })
  void skipsAnotherUidAnotherGenerationAndATerminatingObject(String metadata) {
    DesiredStatus desired = status(observed(Kind.RELEASE, ""), REFUSED);

    assertThat(WritePlanner.decide(desired, observed(Kind.RELEASE, metadata, "east", ""), NOW))
        .isNull();
  }

  @Test
  void aBindingIsComparedByItsReferencesAndGetsNoObservedGeneration() {
    ObservedObject binding = observed(Kind.RELEASE_BINDING, "");
    DesiredStatus desired =
        new DesiredStatus(
            BINDING,
            "uid",
            0L,
            binding.state().getReferences(),
            List.of(REFUSED),
            null,
            null,
            Map.of());

    assertThat(
            ((ApiWrite.SetStatus) WritePlanner.decide(desired, binding, NOW)).status().toString())
        .contains("NotGranted")
        .doesNotContain("observedGeneration");

    assertThat(
            WritePlanner.decide(
                desired, observed(Kind.RELEASE_BINDING, "'uid': 'uid'", "west", ""), NOW))
        .isNull();
  }

  @Test
  void aDesiredBindingIsCreatedOrUpdatedButAnothersIsLeftAlone() {
    Owner profile = new Owner(Kind.GROUP, "Profile", "all", "p");
    DesiredBinding desired =
        new DesiredBinding(BINDING, profile, Kind.TARGET.id("a", "east"), "next");
    ObservedObject present = observed(Kind.RELEASE_BINDING, "");

    assertThat(WritePlanner.decide(desired, null, NOW))
        .isEqualTo(new ApiWrite.CreateBinding(desired));
    assertThat(WritePlanner.decide(desired, present, NOW)).isNull();

    String owner =
        "'ownerReferences': [{'apiVersion': '%s', 'kind': 'Profile', 'name': 'all', 'uid': 'p', 'controller': true}]"
            .formatted(Kind.API_VERSION);
    ObservedObject owned = observed(Kind.RELEASE_BINDING, owner, "east", "");
    assertThat(WritePlanner.decide(desired, owned, NOW))
        .isEqualTo(new ApiWrite.SetRelease(owned.state(), "next"));
  }

  @Test
  void aRemovalSparesANewBindingOfTheSameName() {
    ObservedObject present = observed(Kind.RELEASE_BINDING, "");

    assertThat(
            WritePlanner.decide(
                new DesiredRemoval(BINDING, "old", RemovalReason.NOT_GRANTED), present, NOW))
        .isNull();
    assertThat(
            WritePlanner.decide(
                new DesiredRemoval(BINDING, "uid", RemovalReason.NOT_GRANTED), present, NOW))
        .isEqualTo(new ApiWrite.Delete(present.state(), RemovalReason.NOT_GRANTED));
  }

  @Test
  void keepsNoLabelsOrSelectorThatItHasNoUseFor() {
    ObservedObject profile =
        SampleObjects.observed(
            Kind.PROFILE.id("a", "x"),
            "metadata: {labels: {big: 'b'}}, spec: {targetSelector: {matchLabels: {big: 'b'}}}, status: {big: 1}");

    assertThat(profile.toString()).doesNotContain("big");
  }

  @Test
  void anObjectWithAClippedNameGetsNoWrite() {
    assertThat(patch(SampleObjects.observed(Kind.RELEASE.id("a", "x".repeat(2000)), ""), REFUSED))
        .isNull();
  }

  private static ApiWrite.SetStatus patch(ObservedObject observed, Condition condition) {
    return (ApiWrite.SetStatus) WritePlanner.decide(status(observed, condition), observed, NOW);
  }

  private static DesiredStatus status(ObservedObject observed, Condition condition) {
    ObjectState state = observed.state();
    return new DesiredStatus(
        state.getId(),
        state.getUid(),
        state.getGeneration(),
        state.getReferences(),
        List.of(condition),
        null,
        null,
        Map.of());
  }

  private static ObservedObject observed(Kind kind, String conditions) {
    return observed(kind, "'uid': 'uid', 'generation': 3", "east", conditions);
  }

  private static ObservedObject observed(
      Kind kind, String metadata, String target, String conditions) {
    return ObservedObject.of(
        kind,
        json(
            """
            {'metadata': {'namespace': 'a', 'name': 'x', %s},
             'spec': {'targetRef': {'name': '%s'}, 'releaseRef': {'name': 'app'}},
             'status': {'conditions': [%s]}}
            """
                .formatted(metadata, target, conditions)));
  }

  private static JsonNode json(String text) {
    return JsonMapper.shared().readTree(text.replace('\'', '"'));
  }
}
