package dev.grantline.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.Selector;
import dev.grantline.schemas.avro.Spelling;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;

/** No released schema has a successor yet, so these tests make a later and an earlier one. */
class SchemaGrowthTest {
  private static final Schema TODAY = Event.getClassSchema();
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void aLaterVersionKeepsTheBytesOfEveryRecordThatUsesNothingNew() throws IOException {
    Schema later =
        edited(
            event -> {
              named(event, "Spelling").withArrayProperty("symbols").add("LATER");
              lastUnion(event, "Event").add("long");
              event
                  .withArrayProperty("fields")
                  .addObject()
                  .put("name", "weight")
                  .put("type", "int")
                  .put("default", 7);
            });
    assertThat(ReleasedSchemasTest.grewAtEnds(TODAY, later)).isTrue();
    assertThat(ReleasedSchemasTest.grewAtEnds(later, TODAY)).isFalse();
    Codec<GenericRecord> next =
        new Codec<>(later, ReleasedSchemas.before(later), new GenericData(), true);
    List<byte[]> stored =
        StoredSamplesTest.samples().stream()
            .filter(sample -> sample.codec().equals("EVENT"))
            .map(sample -> Base64.getDecoder().decode(sample.base64()))
            .filter(bytes -> hasNoMapToReorder(Codec.EVENT.decode(bytes)))
            .toList();

    assertThat(stored).isNotEmpty();
    for (byte[] bytes : stored) {
      GenericRecord event = next.decode(bytes);
      assertThat(event.get("weight")).isEqualTo(7);
      assertThat(next.encode(event)).isEqualTo(bytes);

      event.put("weight", 8);
      assertThat(next.decode(next.encode(event))).isEqualTo(event);
      assertThat(Codec.EVENT.tryDecode(next.encode(event))).isEmpty();
    }
  }

  @Test
  void generatedClassesAreWrittenInAnEarlierSchemaUnlessTheyUseWhatItLacks() throws IOException {
    Schema earlier =
        edited(
            event -> {
              removeLast(named(event, "Spelling").withArrayProperty("symbols"));
              removeLast(named(event, "Selector").withArrayProperty("fields"));
              removeLast(lastUnion(event, "ObjectState"));
            });
    Codec<Event> codec = new Codec<>(TODAY, List.of(earlier), new Event().getSpecificData(), true);
    Codec<GenericRecord> oldReader = new Codec<>(earlier, List.of(), new GenericData(), true);

    Event plain = seen(Spelling.NESTED, new ProfileSpec(new Selector(List.of(), null)));
    assertThat(codec.decode(codec.encode(plain))).isEqualTo(plain);
    assertThat(oldReader.encode(oldReader.decode(codec.encode(plain))))
        .isEqualTo(codec.encode(plain));
    for (Event grown :
        Arrays.asList(
            seen(Spelling.FLAT, null),
            seen(Spelling.NESTED, new ProfileSpec(new Selector(List.of(), "malformed"))),
            seen(Spelling.NESTED, new RoleBindingSpec("", List.of(), false)))) {
      assertThat(codec.encode(grown)).isEqualTo(Codec.EVENT.encode(grown));
      assertThat(codec.decode(codec.encode(grown))).isEqualTo(grown);
    }
  }

  /** A decoded map has lost its order. */
  private static boolean hasNoMapToReorder(Event event) {
    ObjectState object = Events.stateAfter(event);
    return object == null || object.getLabels().size() < 2;
  }

  private static Event seen(Spelling spelling, Object spec) {
    ObjectId id = Kind.PROFILE.id("team", "all");
    List<Reference> references = List.of(new Reference(id, spelling));
    ObjectState object =
        new ObjectState(id, "", 1L, "", Instant.EPOCH, Map.of(), null, false, references, spec);
    return new Event("hub", 1L, Instant.EPOCH, Hashes.NONE, new ObjectSeen(object));
  }

  private static Schema edited(Consumer<JsonNode> edit) throws IOException {
    JsonNode event = JSON.readTree(TODAY.toString());
    edit.accept(event);
    return new Schema.Parser().parse(event.toString());
  }

  private static JsonNode named(JsonNode schema, String name) {
    if (schema.path("name").asText().equals(name)) {
      return schema;
    }
    for (JsonNode child : schema) {
      JsonNode found = named(child, name);
      if (!found.isMissingNode()) {
        return found;
      }
    }
    return JSON.missingNode();
  }

  private static ArrayNode lastUnion(JsonNode schema, String record) {
    JsonNode fields = named(schema, record).path("fields");
    return (ArrayNode) fields.get(fields.size() - 1).get("type");
  }

  private static void removeLast(ArrayNode array) {
    array.remove(array.size() - 1);
  }
}
