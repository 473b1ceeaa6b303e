package dev.grantline.sink.internal;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.grantline.kube.Api;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Threads;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Rule;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.Expiry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the grants that expire soon and that some reference relies on. It lists the cluster only
 * while there is such a grant, and on another thread, so that no deletion waits for it.
 */
final class ExpiringGrantsInUse {
  private static final Logger logger = LoggerFactory.getLogger(ExpiringGrantsInUse.class);
  private static final Duration SOON = Duration.ofDays(1);
  private static final Duration AFTER_A_CHANGE = Duration.ofSeconds(10);
  private static final Duration AT_REST = Duration.ofMinutes(10);

  private final String cluster;
  private Future<?> search = CompletableFuture.completedFuture(null);
  private Set<ObjectId> searched = Set.of();
  private Instant searchedAt = Instant.EPOCH;
  private volatile Set<ObjectId> expiring = Set.of();
  private volatile Set<ObjectId> used = Set.of();

  ExpiringGrantsInUse(String cluster) {
    this.cluster = cluster;
  }

  int count() {
    return Sets.intersection(expiring, used).size();
  }

  void update(Api api, Collection<ObjectState> grants, Instant now) {
    List<ObjectState> soon =
        grants.stream()
            .filter(grant -> Expiry.of(grant).filter(now.plus(SOON)::isAfter).isPresent())
            .toList();
    expiring = soon.stream().map(ObjectState::getId).collect(toSet());
    Duration pause = searched.containsAll(expiring) ? AT_REST : AFTER_A_CHANGE;
    if (!soon.isEmpty() && search.isDone() && now.isAfter(searchedAt.plus(pause))) {
      searched = expiring;
      searchedAt = now;
      search = Threads.SHARED.submit(() -> search(api, soon));
    }
  }

  private void search(Api api, List<ObjectState> soon) {
    SetMultimap<Permission, ObjectId> ending = HashMultimap.create();
    soon.forEach(
        grant ->
            Permissions.of(grant).stream()
                .filter(Permissions::canBeNeeded)
                .forEach(each -> ending.put(each, grant.getId())));
    Set<ObjectId> ids = Set.copyOf(ending.values());
    Set<ObjectId> found = new TreeSet<>();
    try {
      list(
          api,
          Kind.REFERENCE_GRANT,
          other -> {
            if (!ids.contains(other.getId())) {
              Permissions.of(other).forEach(ending::removeAll);
            }
          });
      for (Rule rule : Rule.values()) {
        if (ending.keySet().stream().anyMatch(each -> rule.from().is(Permissions.from(each)))) {
          // A Profile names no Target. Its bindings show which it matches.
          Kind kind = rule.from() == Kind.PROFILE ? Kind.RELEASE_BINDING : rule.from();
          list(
              api,
              kind,
              referrer ->
                  links(referrer)
                      .filter(Link::crosses)
                      .forEach(link -> found.addAll(ending.get(link.permission()))));
        }
      }
      if (!used.containsAll(found)) {
        logger.warn(
            "In {}, these are in use and expire within a day: {}",
            cluster,
            found.stream().limit(20).map(Names::describe).toList());
      }
      used = found;
    } catch (Problem e) {
      logger.warn(
          "Cannot tell whether the grants of {} that expire are in use, so all count. {}",
          cluster,
          e.getMessage());
      used = ids;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Stream<Link> links(ObjectState referrer) {
    return Stream.concat(
        NamedReference.of(referrer).stream(), Match.of(referrer).map(Match::link).stream());
  }

  private static void list(Api api, Kind kind, Consumer<ObjectState> action)
      throws InterruptedException {
    api.list(
        Api.path(kind),
        FieldAllowList.of(kind, Set.of()),
        json -> action.accept(Normaliser.PLAIN.normalise(kind, json)));
  }
}
