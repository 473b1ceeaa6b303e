package dev.grantline.audit.model;

import dev.grantline.rules.evaluator.Chain;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Head;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one cluster's log has been read into the cache, and that cluster's head.
 *
 * @param unevaluated the time of the first log record whose trail is not written yet
 */
public record ClusterLog(
    String name, Cursor cursor, @Nullable Head head, @Nullable Instant unevaluated) {
  public static List<ClusterLog> all(Sql sql) {
    return sql.list(
        row ->
            new ClusterLog(
                row.text("name"),
                row.has("cursor") ? Codec.CURSOR.decode(row.bytes("cursor")) : Chain.START,
                row.has("head")
                    ? (Head) Codec.CHECKPOINT.decode(row.bytes("head")).getBody()
                    : null,
                row.has("unevaluated") ? row.time("unevaluated") : null),
        "SELECT * FROM cluster ORDER BY name");
  }

  /** Every namespace that a record of a cluster touches. */
  public static List<String> namespaces(Sql sql, String cluster) {
    return sql.list(
        row -> row.text("name"), "SELECT name FROM namespace WHERE cluster = ?", cluster);
  }
}
