package dev.grantline.audit.query;

import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.Events;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@code audit events}: a record of the log, with its whole body.
 *
 * @param applied false for a copy, or a record after a hole
 */
public record LogItem(
    Instant time,
    String cluster,
    long sequence,
    String type,
    @Nullable End object,
    String hash,
    String previous,
    boolean applied,
    @Nullable Object body) {
  static LogItem read(Sql.Row row) {
    Logged logged = Logged.decode(row.bytes("value"));
    Event event = logged.event();
    ObjectId id = Events.objectOf(event);
    return new LogItem(
        event.getTime(),
        event.getCluster(),
        event.getSequence(),
        event.getBody().getClass().getSimpleName(),
        id == null ? null : End.of(id),
        Hashes.hex(logged.hash()),
        Hashes.hex(event.getPrevious()),
        row.number("applied") != 0,
        plain(event.getBody()));
  }

  /** Avro's own JSON wraps every union in its type's name, which nobody wants to query. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof IndexedRecord record) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      record
          .getSchema()
          .getFields()
          .forEach(field -> fields.put(field.name(), plain(record.get(field.pos()))));
      return fields;
    }
    if (value instanceof List<?> items) {
      return items.stream().map(LogItem::plain).toList();
    }
    return value instanceof Map<?, ?> map ? new TreeMap<>(map) : value;
  }
}
