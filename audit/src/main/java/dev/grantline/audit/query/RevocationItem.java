package dev.grantline.audit.query;

import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.actors.Attribution;
import dev.grantline.audit.model.Position;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One row in the list of revocations. {@link RevocationReport} has the details.
 *
 * @param accesses how many it ended
 * @param notBefore as in {@link HistoryItem}
 */
public record RevocationItem(
    String id,
    String cluster,
    Instant time,
    End grant,
    String cause,
    @Nullable Actor actor,
    @Nullable String hint,
    long accesses,
    @Nullable Instant notBefore) {
  /** One that was watched. */
  public RevocationItem(
      String id,
      String cluster,
      Instant time,
      End grant,
      String cause,
      @Nullable Actor actor,
      @Nullable String hint,
      long accesses) {
    this(id, cluster, time, grant, cause, actor, hint, accesses, null);
  }

  /** The newest come first. */
  public static Answer<RevocationItem> during(
      Filter filter, Window window, Page page, Queries queries) {
    return queries.answer(
        page.read(
            queries.sql(),
            "SELECT cluster, record FROM revocation",
            queries.ranges().changesIn(window, where(filter, queries), "time"),
            new Page.Order("-time", "-place"),
            row -> of(Codec.TRAIL.decode(row.bytes("record")), filter, queries),
            item -> true),
        filter,
        window,
        false);
  }

  /** A revocation touches the namespaces at both ends of all that its grant ceased to cover. */
  static WhereClause where(Filter filter, Queries queries) {
    return new WhereClause()
        .exists(
            "cover",
            queries
                .where(filter, false)
                .and(
                    """
                    to_ns = revocation.ns AND cluster = revocation.cluster AND grant_name = revocation.name
                    AND grant_kind = revocation.kind
                    AND until = revocation.time AND until_seq = revocation.seq"""));
  }

  private static RevocationItem of(TrailRecord record, Filter filter, Queries queries) {
    Revocation revocation = (Revocation) record.getBody();
    Position at = Position.of(record.getTime(), record.getSequence());
    Attribution by = queries.actors().behind(record.getCluster(), revocation.getCause(), at);
    WhereClause ended = queries.where(filter, true).and("revocation = ?", revocation.getId());
    String count =
        "SELECT count(*) AS count FROM change CROSS JOIN access ON access.id = change.access";
    return new RevocationItem(
        revocation.getId(),
        record.getCluster(),
        record.getTime(),
        End.of(revocation.getCause().getObject()),
        queries.describe(record.getCluster(), revocation.getCause(), at),
        by.actor(),
        by.hint(),
        ended.list(queries.sql(), count, "", row -> row.number("count")).get(0),
        queries.ranges().notBefore(record.getCluster(), at));
  }
}
