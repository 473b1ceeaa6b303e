package dev.grantline.audit.actors;

import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** Finds who changed a grant. An instance caches what it reads, so it serves one transaction. */
public final class Actors {
  private record Grant(String cluster, ObjectId id) {}

  private final Sql sql;
  private final BiPredicate<String, String> visible;
  private final Map<Grant, ActorMatcher> grants = new HashMap<>();
  private final IdentityHashMap<GrantChange, Attribution> found = new IdentityHashMap<>();

  /**
   * @param visible whether the caller may see a namespace of a cluster
   */
  public Actors(Sql sql, BiPredicate<String, String> visible) {
    this.visible = visible;
    this.sql = sql;
  }

  /** Who made the change that is a cause. Actors are recorded only for changes to grants. */
  public Attribution behind(String cluster, Cause cause, Position at) {
    if (!ApiFamily.isGrant(cause.getObject()) || cause.getRetired()) {
      return Attribution.NONE;
    }
    ActorMatcher matcher = of(cluster, cause.getObject());
    return matcher.history().at(at).stream()
        .filter(change -> change.action() == cause.getAction())
        .findFirst()
        .map(change -> found.computeIfAbsent(change, matcher::attribute))
        .map(by -> visible.test(cluster, cause.getObject().getNamespace()) ? by : by.forOutsiders())
        .orElse(Attribution.NONE);
  }

  /** What happened to a grant at one position, in order. */
  public List<Cause> causes(String cluster, ObjectId grant, Position at) {
    return of(cluster, grant).history().at(at).stream().map(GrantChange::cause).toList();
  }

  private ActorMatcher of(String cluster, ObjectId id) {
    return grants.computeIfAbsent(
        new Grant(cluster, id),
        same ->
            new ActorMatcher(
                new GrantChangeHistory(sql, cluster, id),
                new GrantWriteRequests(sql, cluster, id)));
  }
}
