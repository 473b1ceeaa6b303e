package dev.grantline.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

class AllowListTest {
  private static final Set<String> ANNOTATIONS = Set.of("ticket");
  private static final Normaliser NORMALISER = new Normaliser(ANNOTATIONS);
  private static final String DEEP = "{\"a\":[".repeat(10_000) + "]}".repeat(10_000);
  private static final String SELECTOR =
      "{matchLabels: {a: 'b'}, matchExpressions: [{key: 'k', operator: 'In', values: ['v']}]}";
  private static final String ENTRIES =
      "from: [{group: 'g', kind: 'k', namespace: 'n'}], to: [{group: 'g', kind: 'k'}]";

  @ParameterizedTest
  @EnumSource
  void whatIsKeptNormalisesLikeTheWholeWhateverShapeAnyFieldHas(Kind kind) {
    JsonProjection kept = FieldAllowList.of(kind, ANNOTATIONS);
    JsonNode object = example(kind);
    List<JsonNode> variants = new ArrayList<>(List.of(object));
    for (String other : List.of("null", "7", "2.0", "true", "'x'", "[{a: 1}]", "{a: [1]}")) {
      variants.addAll(replacingEachPart(object, Json.of(other)));
    }

    for (JsonNode variant : variants) {
      assertThat(NORMALISER.normalise(kind, kept.read(variant.toString())))
          .as("%s", variant)
          .isEqualTo(NORMALISER.normalise(kind, variant));
    }
  }

  @ParameterizedTest
  @EnumSource
  void noFieldIsTooDeepToRead(Kind kind) {
    JsonProjection kept = FieldAllowList.widest(kind);
    String deep = "[".repeat(10_000) + "]".repeat(10_000);
    for (JsonNode variant : replacingEachPart(example(kind), Json.of("'HERE'"))) {
      String json = variant.toString();

      assertThat(NORMALISER.normalise(kind, kept.read(json.replace("\"HERE\"", deep))))
          .isEqualTo(NORMALISER.normalise(kind, kept.read(json.replace("\"HERE\"", "[[]]"))));
    }
  }

  @Test
  void skipsOtherFieldsWhateverTheirSize() {
    String json =
        """
        {"spec": {"values": {"deep": %s, "%s": %s, "text": "%s"}, "uniqueName": "kept"},
         "metadata": {"annotations": {"ticket": "of a Release"}, "managedFields": [{}]}}
        """
            .formatted(DEEP, "n".repeat(100_000), "9".repeat(100_000), "t".repeat(21_000_000));

    assertThat(FieldAllowList.of(Kind.RELEASE, ANNOTATIONS).read(json))
        .isEqualTo(Json.of("{spec: {uniqueName: 'kept'}, metadata: {}}"));
  }

  @Test
  void aVeryLongNumberInAKeptFieldReadsAsAbsent() {
    String json = "{\"metadata\": {\"generation\": %s}}".formatted("9".repeat(1_000_000));
    JsonNode kept = FieldAllowList.widest(Kind.RELEASE).read(json);

    assertThat(NORMALISER.normalise(Kind.RELEASE, kept).getGeneration()).isZero();
  }

  @Test
  void aVerbatimValueIsWrittenBackUnchanged() {
    String json = "[{\"type\":\"Theirs\",\"n\":1.10e400,\"deep\":" + DEEP + "},7]";
    JsonNode list = JsonProjection.listOf(JsonProjection.VERBATIM).read(json);

    assertThat(list.toString()).isEqualTo(json);
    assertThat(JsonProjection.fields("type").reread(list.get(0)))
        .isEqualTo(Json.of("{type: 'Theirs'}"));
  }

  /** Has every field that any kind keeps. */
  private static JsonNode example(Kind kind) {
    String spec =
        kind == Kind.GRANT_TEMPLATE
            ? """
              {tenants: {names: ['a'], selector: %s}, grants: [{name: 'g', namespace: 'n', %s}],
               roleBindings: [{name: 'r', clusterRole: 'c', group: 'g'}], deletionPolicy: 'Delete'}
              """
            : "{targetSelector: %s, %s, uniqueName: 'u', solarSecretRef: {name: 's'}}";
    JsonNode object =
        Json.of(
            """
            {metadata: {namespace: 'n', name: 'x', uid: 'u', generation: 3, resourceVersion: '9',
               creationTimestamp: '2024-01-01T00:00:00Z', deletionTimestamp: '2024-01-02T00:00:00Z',
               labels: {'%s': 't'}, annotations: {ticket: '7', note: 'no'},
               ownerReferences: [
                 {apiVersion: 'g/v1', kind: 'Profile', name: 'p', uid: 'o', controller: true}],
               managedFields: [{manager: 'new', time: '2', fieldsV1: {'f:spec': {}}},
                               {manager: 'newest', time: '3', fieldsV1: {'f:spec': {}}}]},
             roleRef: {kind: 'ClusterRole', name: 'r'}, subjects: [{kind: 'Group', name: 'g'}],
             spec: %s}
            """
                .formatted(Names.TEMPLATE, spec.formatted(SELECTOR, ENTRIES)));
    for (ReferenceField field : ReferenceField.of(kind)) {
      ObjectNode references = (ObjectNode) object.get("spec");
      references.set(field.field(), Json.of("{name: 'r', namespace: 'nested'}"));
      Stream.ofNullable(field.flatNamespace()).forEach(flat -> references.put(flat, "flat"));
    }
    return object;
  }

  private static List<JsonNode> replacingEachPart(JsonNode node, JsonNode other) {
    List<JsonNode> variants = new ArrayList<>(List.of(other));
    if (node instanceof ObjectNode map) {
      variants.add(map.deepCopy().set("unknown", other));
      for (String name : map.propertyNames()) {
        replacingEachPart(map.get(name), other)
            .forEach(part -> variants.add(map.deepCopy().set(name, part)));
      }
    } else if (node instanceof ArrayNode list) {
      for (JsonNode part : replacingEachPart(list.get(0), other)) {
        ArrayNode copy = list.deepCopy();
        copy.set(0, part);
        variants.add(copy);
      }
    }
    return variants;
  }
}
