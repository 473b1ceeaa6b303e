package dev.grantline.audit.query;

import static java.util.Comparator.comparing;

import dev.grantline.audit.actors.Attribution;
import dev.grantline.audit.internal.GrantOwners;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.State;
import dev.grantline.audit.query.CoveringGrants.GrantSpan;
import dev.grantline.audit.query.CoveringGrants.PermissionKey;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the change to a grant that explains why a permission holds, or not, at one position. */
public final class Decisions {
  /** A grant began or ceased to cover a permission. */
  private record CoverChange(String grant, Position at, boolean opened) {}

  private final Queries queries;
  private final String cluster;
  private final Position now;
  private final Map<Permission, Decision> found = new HashMap<>();

  public Decisions(Queries queries, String cluster, Position now) {
    this.queries = queries;
    this.cluster = cluster;
    this.now = now;
  }

  /** The change that opened the oldest cover that still holds, or else that closed the last. */
  public Decision on(Permission permission) {
    return found.computeIfAbsent(permission, this::find);
  }

  /** The last change to what a grant permits. */
  public Decision of(ObjectId grant) {
    String sql =
        "SELECT * FROM cover WHERE cluster = ? AND to_ns = ? AND grant_kind = ? AND grant_name = ?";
    List<GrantSpan> covers =
        queries
            .sql()
            .list(
                GrantSpan::read,
                sql,
                cluster,
                grant.getNamespace(),
                Keys.kindPart(grant),
                grant.getName());
    return decision(
        name -> grant,
        Stream.concat(openings(covers), closings(covers))
            .max(comparing(CoverChange::at).thenComparing(CoverChange::opened)));
  }

  /** Where to put a permission back, if the grant that last gave it has an owner that shows. */
  public Optional<String> whereToReopen(Permission permission) {
    String home = permission.getNamespace();
    return closings(coversOf(permission))
        .filter(closing -> queries.sight().sees(cluster, home))
        .max(comparing(CoverChange::at).thenComparing(CoverChange::grant))
        .map(
            closing ->
                new State(queries.sql(), cluster, closing.at.justBefore())
                    .object(PermissionKey.of(cluster, permission).grant(closing.grant)))
        .flatMap(grant -> GrantOwners.whereToChange(grant, queries.sight().seesAll(cluster)));
  }

  private List<GrantSpan> coversOf(Permission permission) {
    return queries.covers().covering(PermissionKey.of(cluster, permission));
  }

  private Decision find(Permission permission) {
    List<GrantSpan> covers = coversOf(permission);
    return decision(
        PermissionKey.of(cluster, permission)::grant,
        openings(covers)
            .min(comparing(CoverChange::at).thenComparing(CoverChange::grant))
            .or(
                () ->
                    closings(covers)
                        .max(comparing(CoverChange::at).thenComparing(CoverChange::grant))));
  }

  private Stream<CoverChange> openings(List<GrantSpan> covers) {
    return covers.stream()
        .filter(held -> held.span().contains(now))
        .map(held -> new CoverChange(held.grant(), held.span().since(), true));
  }

  private Stream<CoverChange> closings(List<GrantSpan> covers) {
    return covers.stream()
        .filter(held -> held.span().until().compareTo(now) <= 0)
        .map(held -> new CoverChange(held.grant(), held.span().until(), false));
  }

  private Decision decision(Function<String, ObjectId> grants, Optional<CoverChange> last) {
    if (last.isEmpty()) {
      return Decision.NONE;
    }
    CoverChange change = last.get();
    List<Cause> causes = queries.actors().causes(cluster, grants.apply(change.grant), change.at);
    if (causes.isEmpty()) {
      return Decision.NONE;
    }
    // Where a snapshot found a grant replaced, the deletion closed and the creation opened.
    Cause cause = causes.get(change.opened ? causes.size() - 1 : 0);
    Attribution by = queries.actors().behind(cluster, cause, change.at);
    return new Decision(
        change.at.time(),
        queries.describe(cluster, cause, change.at),
        by.actor(),
        by.hint(),
        queries.ranges().notBefore(cluster, change.at));
  }
}
