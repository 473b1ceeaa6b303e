package dev.grantline.audit.query;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.Refusal;
import dev.grantline.audit.actors.Actor;
import dev.grantline.audit.actors.Attribution;
import dev.grantline.audit.internal.WorkloadEffects;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.rules.Link;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one revocation did.
 *
 * @param actor null if unknown
 * @param affected every access that it ended
 * @param workloads what that means for each Target downstream
 * @param manifest grants that give back what is still missing, and change nothing else; null if
 *     nothing is, and for a caller who may not see the grant's namespace
 * @param notBefore as in {@link HistoryItem}
 * @param advice what to know before applying the manifest
 */
public record RevocationReport(
    String id,
    String cluster,
    Instant time,
    End grant,
    String cause,
    @Nullable Actor actor,
    @Nullable String hint,
    List<Access> permissions,
    List<HistoryItem> affected,
    List<Workload> workloads,
    @Nullable String manifest,
    @Nullable Instant notBefore,
    List<String> advice) {
  /** A server of format 1 sends no advice. */
  public RevocationReport {
    advice = requireNonNullElse(advice, List.of());
  }

  /** One that was watched, without advice. */
  public RevocationReport(
      String id,
      String cluster,
      Instant time,
      End grant,
      String cause,
      @Nullable Actor actor,
      @Nullable String hint,
      List<Access> permissions,
      List<HistoryItem> affected,
      List<Workload> workloads,
      @Nullable String manifest) {
    this(
        id,
        cluster,
        time,
        grant,
        cause,
        actor,
        hint,
        permissions,
        affected,
        workloads,
        manifest,
        null,
        List.of());
  }

  /** What SolAr does to one Target as a result. */
  public record Workload(End target, String effect) {}

  public static Answer<RevocationReport> of(String id, Instant now, Queries queries) {
    TrailRecord record =
        RevocationItem.where(Filter.NONE, queries)
            .and("id = ?", id.strip())
            .list(
                queries.sql(),
                "SELECT record FROM revocation",
                "",
                row -> Codec.TRAIL.decode(row.bytes("record")))
            .stream()
            .findFirst()
            .orElseThrow(
                () ->
                    Refusal.notFound(
                        "There is no revocation \"%s\". Ids are in alerts and in `grantline audit history`."
                            .formatted(id)));
    Revocation revocation = (Revocation) record.getBody();
    String cluster = record.getCluster();
    Position at = Position.of(record.getTime(), record.getSequence());
    State before = new State(queries.sql(), cluster, at.justBefore());
    ObjectState grant = before.object(revocation.getCause().getObject());
    if (grant == null) {
      throw new Problem(
          "The trail has revocation %s, but the log lacks its grant. Run `grantline audit verify`."
              .formatted(id));
    }
    WhereClause ended = queries.where(Filter.NONE, true).and("revocation = ?", revocation.getId());
    List<HistoryItem> affected = queries.changes(Filter.NONE, ended, "+time", Page.ALL).list();
    Sight sight = queries.sight();
    Attribution by = queries.actors().behind(cluster, revocation.getCause(), at);
    Cause cause = sight.shown(cluster, revocation.getCause());
    List<Access> lost = lostPermissions(cluster, grant, cause, at, queries);
    LostAccessRemedy remedy =
        sight.sees(cluster, grant.getId().getNamespace())
            ? LostAccessRemedy.of(
                grant,
                lost.stream()
                    .map(one -> Permissions.between(one.from().id(), one.to().id()))
                    .toList(),
                queries.latest(cluster),
                sight.seesAll(cluster))
            : LostAccessRemedy.NONE;
    RevocationReport report =
        new RevocationReport(
            revocation.getId(),
            cluster,
            record.getTime(),
            End.of(grant.getId()),
            queries.describe(cluster, cause, at),
            by.actor(),
            by.hint(),
            lost.stream().filter(one -> sight.seesEither(cluster, one.from(), one.to())).toList(),
            affected,
            workloads(affected, before, new State(queries.sql(), cluster, at)).stream()
                .filter(workload -> sight.sees(cluster, workload.target().namespace()))
                .toList(),
            remedy.manifest(),
            queries.ranges().notBefore(cluster, at),
            remedy.advice());
    // A snapshot finds a change at the end of the gap in which it happened.
    Window window = Window.at(record.getTime().minusMillis(cause.getInSnapshot() ? 1 : 0), now);
    return queries.answer(List.of(report), Filter.ofClusters(List.of(cluster)), window, false);
  }

  private static List<Access> lostPermissions(
      String cluster, ObjectState grant, Cause cause, Position at, Queries queries) {
    List<String> grants = List.of(grant.getId().getName());
    List<String> templates = Stream.ofNullable(cause.getTemplate()).toList();
    List<Access> lost = new ArrayList<>();
    for (Permission permission : Permissions.of(grant)) {
      End from = End.from(permission);
      End to = End.to(permission);
      PermissionKey key = PermissionKey.of(cluster, permission);
      queries.covers().spans(key).stream()
          .filter(span -> span.until().equals(at) && queries.covers().at(key, at).isEmpty())
          .forEach(span -> lost.add(queries.during(span, cluster, from, to, grants, templates)));
    }
    return lost;
  }

  private static List<Workload> workloads(List<HistoryItem> affected, State before, State after) {
    return new WorkloadEffects(
            before,
            namespace -> before.all(Kind.RELEASE_BINDING, namespace),
            after,
            after::referrers)
        .of(affected.stream().map(item -> Link.between(item.from().id(), item.to().id())).toList());
  }
}
