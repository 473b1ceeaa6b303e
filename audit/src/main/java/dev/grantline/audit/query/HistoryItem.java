package dev.grantline.audit.query;

import com.google.common.base.CaseFormat;
import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.actors.Attribution;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Change;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One row of {@code audit history}: an access began or ended, or a reference was refused.
 *
 * @param since with {@code until}, the access that the change began or ended; null for a denial
 * @param grants those that covered it just after it began, or just before it ended
 * @param change Granted, Revoked, Ended or Denied
 * @param template the GrantTemplate that the labels of the grant in the cause name
 * @param revocation the id of the alert that a revocation was part of
 * @param actor who changed the grant that is the cause; null if unknown, or if the cause is no
 *     grant
 * @param hint what that grant says of who manages it
 * @param notBefore null if the change was watched. Otherwise a snapshot found it at {@code time},
 *     and this is the start of the gap before that snapshot
 * @param sinceNotBefore with {@code untilNotBefore}, as in {@link Access}
 */
public record HistoryItem(
    Instant time,
    String change,
    String cluster,
    End from,
    End to,
    @Nullable Instant since,
    @Nullable Instant until,
    List<String> grants,
    String cause,
    @Nullable String template,
    long sequence,
    @Nullable String revocation,
    @Nullable Actor actor,
    @Nullable String hint,
    @Nullable Instant notBefore,
    @Nullable Instant sinceNotBefore,
    @Nullable Instant untilNotBefore) {
  /** One that was watched, as were the start and end of its access. */
  public HistoryItem(
      Instant time,
      String change,
      String cluster,
      End from,
      End to,
      @Nullable Instant since,
      @Nullable Instant until,
      List<String> grants,
      String cause,
      @Nullable String template,
      long sequence,
      @Nullable String revocation,
      @Nullable Actor actor,
      @Nullable String hint) {
    this(
        time,
        change,
        cluster,
        from,
        to,
        since,
        until,
        grants,
        cause,
        template,
        sequence,
        revocation,
        actor,
        hint,
        null,
        null,
        null);
  }

  static final String SELECT = "SELECT * FROM change JOIN access ON access.id = change.access";

  static HistoryItem read(Sql.Row row, Queries queries) {
    Change change = Change.valueOf(row.text("change"));
    End from = End.read(row, "from");
    End to = End.read(row, "to");
    Span span = Span.read(row);
    Position at = new Position(row.number("time"), row.number("seq"));
    boolean denied = change == Change.DENIED;
    String cluster = row.text("cluster");
    Position covered = change == Change.GRANTED ? at : at.justBefore();
    List<String> grants =
        denied ? List.of() : queries.covers().at(PermissionKey.of(cluster, from, to), covered);
    Cause cause = queries.sight().shown(cluster, causeIn(row));
    Attribution by = queries.actors().behind(cluster, cause, at);
    return new HistoryItem(
        row.time("time"),
        CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, change.name()),
        cluster,
        from,
        to,
        denied ? null : span.began(),
        denied ? null : span.ended(),
        grants,
        queries.describe(cluster, cause, at),
        cause.getTemplate(),
        at.sequence(),
        row.has("revocation") ? row.text("revocation") : null,
        by.actor(),
        by.hint(),
        queries.ranges().notBefore(cluster, at),
        denied ? null : queries.ranges().notBefore(cluster, span.since()),
        denied ? null : queries.ranges().notBefore(cluster, span.until()));
  }

  static Cause causeIn(Sql.Row row) {
    return new Cause(
        Keys.objectId(Keys.parts(row.text("cause")), 0),
        Action.valueOf(row.text("action")),
        row.number("in_snapshot") != 0,
        row.number("retired") != 0,
        row.has("template") ? row.text("template") : null);
  }

  static String describe(Cause cause) {
    if (cause.getRetired()) {
      return "cluster retired";
    }
    return Names.describe(cause.getObject())
        + " "
        + cause.getAction().name().toLowerCase(Locale.ROOT)
        + (cause.getTemplate() == null ? "" : " (from GrantTemplate " + cause.getTemplate() + ")")
        + (cause.getInSnapshot() ? " (found by a snapshot)" : "");
  }
}
