package dev.grantline.schemas;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * A schema grows only at its ends: by a union's last branch, an enum's last symbol, or a record's
 * last field, which has a default. So an older schema can write any value that uses none of those.
 */
final class SchemaGrowth {
  private SchemaGrowth() {}

  /** Whether an older schema holds a value of the current one without loss. */
  static boolean holds(Schema older, Schema current, @Nullable Object value, GenericData data) {
    return switch (current.getType()) {
      case RECORD ->
          current.getFields().stream()
              .allMatch(field -> holds(older, field, (IndexedRecord) requireNonNull(value), data));
      case UNION -> {
        int branch = data.resolveUnion(current, value);
        yield branch < older.getTypes().size()
            && holds(older.getTypes().get(branch), current.getTypes().get(branch), value, data);
      }
      case ENUM -> older.hasEnumSymbol(String.valueOf(value));
      case ARRAY ->
          ((Collection<?>) requireNonNull(value))
              .stream()
                  .allMatch(
                      item -> holds(older.getElementType(), current.getElementType(), item, data));
      case MAP ->
          ((Map<?, ?>) requireNonNull(value))
              .values().stream()
                  .allMatch(
                      item -> holds(older.getValueType(), current.getValueType(), item, data));
      default -> true;
    };
  }

  private static boolean holds(
      Schema older, Schema.Field field, IndexedRecord record, GenericData data) {
    Object value = record.get(field.pos());
    return field.pos() < older.getFields().size()
        ? holds(older.getFields().get(field.pos()).schema(), field.schema(), value, data)
        : Objects.equals(value, data.getDefaultValue(field));
  }
}
