package dev.grantline.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

class NormaliserTest {
  @ParameterizedTest
  @CsvSource({
    "RELEASE, componentVersionRef, componentVersionNamespace, COMPONENT_VERSION",
    "TARGET, renderRegistryRef, renderRegistryNamespace, REGISTRY",
    "RELEASE_BINDING, targetRef, targetNamespace, TARGET",
    "REGISTRY_BINDING, targetRef, targetNamespace, TARGET"
  })
  void readsBothSpellingsAndTheNestedOneWins(Kind kind, String field, String flat, Kind to) {
    assertThat(references(kind, "{%s: {name: 'x'}}".formatted(field)))
        .containsExactly(new Reference(to.id("home", "x"), Spelling.OMITTED));
    assertThat(references(kind, "{%s: {name: 'x', namespace: ''}, %s: 'a'}".formatted(field, flat)))
        .containsExactly(new Reference(to.id("a", "x"), Spelling.FLAT));
    assertThat(
            references(kind, "{%s: {name: 'x', namespace: 'b'}, %s: 'a'}".formatted(field, flat)))
        .containsExactly(new Reference(to.id("b", "x"), Spelling.NESTED));
  }

  @Test
  void whereAReleaseIsInstalledIsNotAReference() {
    assertThat(references(Kind.RELEASE, "{componentVersionRef: {name: 'x'}, targetNamespace: 'a'}"))
        .containsExactly(new Reference(Kind.COMPONENT_VERSION.id("home", "x"), Spelling.OMITTED));
  }

  @Test
  void aBindingsReleaseIsAlwaysInItsOwnNamespace() {
    assertThat(references(Kind.RELEASE_BINDING, "{releaseRef: {name: 'x', namespace: 'a'}}"))
        .containsExactly(new Reference(Kind.RELEASE.id("home", "x"), Spelling.OMITTED));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "7",
        "'text'",
        "[{}]",
        "{componentVersionRef: 'x', targetRef: [], from: {}, to: 1}"
      })
  void aSpecOfTheWrongShapeRefersToNothing(String spec) {
    assertThat(Kind.SOLAR).allSatisfy(kind -> assertThat(references(kind, spec)).isEmpty());
  }

  @Test
  void keepsNothingOutsideTheAllowList() {
    JsonNode object =
        Json.of(
            """
            {metadata: {name: 'x', annotations: {note: 'hunter2'}}, status: {note: 'hunter2'},
             spec: {values: 'hunter2', userdata: 'hunter2', solarSecretRef: {name: 'hunter2'}}}
            """);

    assertThat(Kind.SOLAR)
        .noneMatch(kind -> Normaliser.PLAIN.normalise(kind, object).toString().contains("hunter2"));
  }

  @Test
  void aGrantKeepsListedAnnotationsAndWhoLastWroteItsSpec() {
    JsonNode grant =
        Json.of(
            """
            {metadata: {annotations: {ticket: 'OPS-7', note: 'no'}, managedFields: [
              {manager: 'argocd', time: '2024-02-01T00:00:00Z', fieldsV1: {'f:spec': {}}},
              {manager: 'kubectl', time: '2024-01-01T00:00:00Z', fieldsV1: {'f:spec': {}}},
              {manager: 'labeller', time: '2024-03-01T00:00:00Z', fieldsV1: {'f:metadata': {}}}]}}
            """);

    assertThat(new Normaliser(Set.of("ticket")).normalise(Kind.REFERENCE_GRANT, grant).getSpec())
        .isEqualTo(new GrantSpec(List.of(), List.of(), "argocd", Map.of("ticket", "OPS-7")));
  }

  @Test
  void onlyTheControllerCountsAsOwner() {
    JsonNode binding =
        Json.of(
            """
            {metadata: {ownerReferences: [
              {apiVersion: 'v1', kind: 'ConfigMap', name: 'a', uid: '1'},
              {apiVersion: 'g/v1', kind: 'Profile', name: 'b', uid: '2', controller: true}]}}
            """);

    assertThat(Normaliser.PLAIN.normalise(Kind.RELEASE_BINDING, binding).getController())
        .isEqualTo(new Owner("g", "Profile", "b", "2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{metadata: {name: 'LONG'}} | its name, namespace or uid is longer than 1024 characters",
        "{spec: {uniqueName: 'LONG'}} | spec.uniqueName is longer than 1024 characters",
        "{spec: {componentVersionNamespace: 'LONG'}} | spec.componentVersionNamespace is longer",
        "{spec: {componentVersionRef: {name: 'LONG'}}} | spec.componentVersionRef.name is longer",
        "{spec: {componentVersionRef: {namespace: []}}} | componentVersionRef.namespace is not text",
        "{spec: {componentVersionRef: 'x'}} | spec.componentVersionRef is not a map",
        "{spec: 7} | spec is not a map"
      })
  void anObjectThatCannotBeUnderstoodIsMarkedAndStaysSmall(String json, String reason) {
    ObjectState release = normalise(Kind.RELEASE, json.replace("LONG", "x".repeat(100_000)));

    assertThat(UnreadableMark.reason(release).orElseThrow()).contains(reason);
    assertThat(release.toString()).hasSizeLessThan(2000);
  }

  @Test
  void aClippedReferenceStillNamesItsObjectAndNoOther() {
    String name = "x".repeat(5000);
    List<Reference> references =
        references(Kind.RELEASE, "{componentVersionRef: {name: '%s1'}}".formatted(name));
    String version = "{metadata: {namespace: 'home', name: '%s'}}";
    Kind kind = Kind.COMPONENT_VERSION;

    assertThat(references.get(0).getTo())
        .isEqualTo(normalise(kind, version.formatted(name + 1)).getId())
        .isNotEqualTo(normalise(kind, version.formatted(name + 2)).getId())
        .isNotEqualTo(
            normalise(kind, version.formatted(references.get(0).getTo().getName())).getId());
  }

  @Test
  void aGrantWithJunkEntriesStaysOrdinary() {
    ObjectState grant =
        normalise(
            Kind.REFERENCE_GRANT,
            "{spec: {from: [7, {namespace: '%s'}, {namespace: 'a'}]}}".formatted("x".repeat(9000)));

    assertThat(UnreadableMark.reason(grant)).isEmpty();
    assertThat(((GrantSpec) grant.getSpec()).getFrom()).hasSize(3);
    assertThat(grant.toString()).hasSizeLessThan(2000);
  }

  @Test
  void aProfileThatFailsToBeReadSelectsNothing() {
    ObjectNode profile = (ObjectNode) Json.of("{spec: {targetSelector: {}}}");
    Map<String, JsonNode> failing =
        new AbstractMap<>() {
          @Override
          public Set<Entry<String, JsonNode>> entrySet() {
            throw new IllegalStateException("hunter2");
          }
        };
    profile
        .withObjectProperty("spec")
        .set("targetSelector", new ObjectNode(JsonNodeFactory.instance, failing));

    assertThat(
            ((ProfileSpec) Normaliser.PLAIN.normalise(Kind.PROFILE, profile).getSpec())
                .getTargetSelector()
                .getMalformed())
        .isEqualTo("reading it failed with IllegalStateException");
  }

  private static ObjectState normalise(Kind kind, String json) {
    return Normaliser.PLAIN.normalise(kind, Json.of(json));
  }

  private static List<Reference> references(Kind kind, String spec) {
    return Normaliser.PLAIN
        .normalise(kind, Json.of("{metadata: {namespace: 'home'}, spec: " + spec + "}"))
        .getReferences();
  }
}
