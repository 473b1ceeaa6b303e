package dev.grantline.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ExportEntry;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SetMember;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.TaskTopics;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedSchemasTest {
  private static List<Schema> generated() throws ReflectiveOperationException {
    List<Schema> schemas =
        new ArrayList<>(
            List.of(
                ExportEntry.getClassSchema(),
                TaskTopics.getClassSchema(),
                ClusterWork.getClassSchema(),
                QueuedRecord.getClassSchema(),
                SetMember.getClassSchema(),
                PermissionChange.getClassSchema(),
                OpenRevocation.getClassSchema()));
    for (Field field : Codec.class.getFields()) {
      List<Schema> versions = ((Codec<?>) field.get(null)).schemas();
      schemas.add(versions.get(versions.size() - 1));
    }
    return schemas;
  }

  @Test
  void everyGeneratedSchemaIsFrozen() throws ReflectiveOperationException, IOException {
    for (Schema schema : generated()) {
      Files.writeString(Path.of("target", ReleasedSchemas.fileOf(schema)), schema + "\n");
    }
    for (Schema schema : generated()) {
      String file = ReleasedSchemas.fileOf(schema);

      assertThat(ReleasedSchemas.files())
          .withFailMessage(
              "%s has changed. Copy schemas/target/%s to the folder released/, and add it to the end of index.txt there.",
              schema.getName(), file)
          .contains(file);
    }
  }

  @Test
  void noFrozenSchemaWasEdited() {
    assertThat(ReleasedSchemas.files())
        .isNotEmpty()
        .allMatch(file -> ReleasedSchemas.fileOf(ReleasedSchemas.read(file)).equals(file));
  }

  @Test
  void schemasHaveGrownOnlyAtTheirEnds() throws ReflectiveOperationException {
    for (Schema schema : generated()) {
      assertThat(ReleasedSchemas.before(schema)).allMatch(older -> grewAtEnds(older, schema));
    }
  }

  @Test
  void anExportHasItsEventsSchemaUnderTheirFingerprint(@TempDir Path folder) throws IOException {
    byte[] event =
        Codec.EVENT.encode(new Event("hub", 1L, Instant.EPOCH, Hashes.NONE, new SnapshotEnded(0L)));
    Path file = folder.resolve("log.avro");
    try (ExportFile.Writer writer = new ExportFile.Writer(file)) {
      writer.finish(List.of(), Instant.EPOCH);
    }

    try (var export = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
      assertThat(export.getMetaString("grantline.schema." + HexFormat.of().formatHex(event, 2, 10)))
          .isEqualTo(export.getMetaString("grantline.schema"))
          .contains("SnapshotEnded");
    }
  }

  static boolean grewAtEnds(Schema older, Schema newer) {
    if (!older.getFullName().equals(newer.getFullName()) && !older.isUnion()) {
      return false;
    }
    return switch (older.getType()) {
      case RECORD ->
          older.getFields().size() <= newer.getFields().size()
              && newer.getFields().stream().allMatch(field -> isKeptOrOptional(older, field));
      case UNION ->
          newer.isUnion()
              && older.getTypes().size() <= newer.getTypes().size()
              && older.getTypes().stream()
                  .allMatch(
                      branch ->
                          grewAtEnds(
                              branch, newer.getTypes().get(older.getTypes().indexOf(branch))));
      case ENUM ->
          newer.getEnumSymbols().stream()
              .limit(older.getEnumSymbols().size())
              .toList()
              .equals(older.getEnumSymbols());
      case ARRAY -> grewAtEnds(older.getElementType(), newer.getElementType());
      case MAP -> grewAtEnds(older.getValueType(), newer.getValueType());
      default -> older.equals(newer);
    };
  }

  private static boolean isKeptOrOptional(Schema older, Schema.Field field) {
    if (field.pos() >= older.getFields().size()) {
      return field.hasDefaultValue();
    }
    Schema.Field before = older.getFields().get(field.pos());
    return before.name().equals(field.name()) && grewAtEnds(before.schema(), field.schema());
  }
}
