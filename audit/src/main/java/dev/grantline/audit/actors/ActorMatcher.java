package dev.grantline.audit.actors;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Finds the actor behind a change: by uid and version if Kubernetes audit events have them, or else
 * by name and time. If two users could have made the change, it names neither.
 */
record ActorMatcher(GrantChangeHistory history, GrantWriteRequests requests) {
  /** What a watch's delay and the difference between two clocks may add up to. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  /** More writes than this in one gap are not traced. */
  private static final long MOST_WRITES = 10_000;

  Attribution attribute(GrantChange logged) {
    return new Attribution(actorOf(logged).orElse(null), logged.hint());
  }

  private Optional<Actor> actorOf(GrantChange logged) {
    GrantChange change = history.requested(logged);
    if (change.requests() == 0 || change.requests() > MOST_WRITES) {
      return Optional.empty();
    }
    List<List<ActorRecord>> writes = writesOf(change);
    return writes.stream().allMatch(List::isEmpty)
        ? byTime(change, !writes.isEmpty())
        : byIdentity(writes);
  }

  /**
   * For each write that went into a change, the requests whose response shows its result. Empty if
   * the log lacks what that takes.
   */
  private List<List<ActorRecord>> writesOf(GrantChange change) {
    ObjectState grant = change.grant();
    Stream<List<ActorRecord>> writes;
    if (grant.getUid().isEmpty()) {
      writes = Stream.empty();
    } else if (change.action() == Action.DELETED) {
      writes = Stream.of(requests.deleting(grant.getUid()));
    } else if (change.isCounted()) {
      writes =
          LongStream.rangeClosed(change.generationBefore() + 1, grant.getGeneration())
              .mapToObj(generation -> requests.yielding(grant.getUid(), generation));
    } else if (change.cause().getInSnapshot()) {
      writes = Stream.empty();
    } else {
      writes = Stream.of(requests.yielding(grant.getUid(), grant.getResourceVersion()));
    }
    return writes
        .map(write -> write.stream().filter(request -> isTimely(request, change)).toList())
        .toList();
  }

  /**
   * Whether a request's time fits a change. A uid is created and removed only once, so there the
   * time does not matter. But a later write that changes nothing gets the same response as the real
   * one.
   */
  private boolean isTimely(ActorRecord request, GrantChange change) {
    boolean early = request.getCompleted().isBefore(change.since().minus(SLACK));
    boolean late = request.getReceived().isAfter(change.seen().plus(SLACK));
    if (history.wasRolledBack()) {
      return !early && !late;
    }
    if (change.action() == Action.DELETED) {
      return !late || !change.grant().getTerminating();
    }
    return (change.action() == Action.CREATED && isFirstVersion(request, change))
        ? request.getEffect() == Effect.CREATED
        : !late;
  }

  private static boolean isFirstVersion(ActorRecord request, GrantChange change) {
    return !change.isCounted() || request.getGeneration() == 1;
  }

  private Optional<Actor> byIdentity(List<List<ActorRecord>> writes) {
    List<ActorRecord> writers = new ArrayList<>();
    for (List<ActorRecord> write : writes) {
      // A request that began after another had returned the result did not bring it about.
      Optional<Instant> done = write.stream().map(ActorRecord::getCompleted).min(naturalOrder());
      List<ActorRecord> first =
          write.stream()
              .filter(request -> !request.getReceived().isAfter(done.orElseThrow()))
              .filter(request -> request.getEffect() != Effect.METADATA_WRITTEN)
              .toList();
      if (first.isEmpty()) {
        return Optional.empty();
      }
      writers.addAll(first);
    }
    return unanimous(writers);
  }

  /** Matches by name and time. Exact requests that failed to match belong to other changes. */
  private Optional<Actor> byTime(GrantChange change, boolean exactWereTried) {
    List<ActorRecord> candidates =
        requests
            .during(change.since().minus(SLACK), change.seen().plus(SLACK))
            .filter(request -> !(exactWereTried && request.getExact()))
            .filter(request -> couldCause(request, change))
            .toList();
    Effect needed =
        switch (change.action()) {
          case CREATED -> Effect.CREATED;
          case UPDATED -> Effect.SPEC_WRITTEN;
          case DELETED -> Effect.DELETED;
        };
    return candidates.stream().anyMatch(request -> request.getEffect() == needed)
        ? unanimous(candidates).filter(actor -> areEnough(candidates, change))
        : Optional.empty();
  }

  private static boolean couldCause(ActorRecord request, GrantChange change) {
    ObjectState grant = change.grant();
    boolean anotherGrant =
        !request.getUid().isEmpty()
            && !grant.getUid().isEmpty()
            && !request.getUid().equals(grant.getUid());
    if (anotherGrant
        || (grant.getCreated() != null && request.getCompleted().isBefore(grant.getCreated()))) {
      return false;
    }
    return switch (request.getEffect()) {
      case CREATED -> change.action() == Action.CREATED;
      case SPEC_WRITTEN ->
          change.action() == Action.UPDATED
              || (change.action() == Action.CREATED
                  && change.cause().getInSnapshot()
                  && grant.getGeneration() != 1);
      case METADATA_WRITTEN -> false;
      case DELETED, PERHAPS_DELETED -> change.action() == Action.DELETED;
    };
  }

  /** With fewer requests than changes, some request went unreported and may be the real cause. */
  private boolean areEnough(List<ActorRecord> candidates, GrantChange change) {
    Instant from =
        candidates.stream().map(ActorRecord::getReceived).min(naturalOrder()).orElseThrow();
    Instant to =
        candidates.stream().map(ActorRecord::getCompleted).max(naturalOrder()).orElseThrow();
    long others =
        from.isAfter(to)
            ? 0
            : history
                .requestedBetween(from.minus(SLACK), to.plus(SLACK))
                .filter(other -> other.action() == change.action() && !other.equals(change))
                .filter(
                    other -> candidates.stream().anyMatch(request -> couldCause(request, other)))
                .mapToLong(GrantChange::requests)
                .sum();
    return candidates.stream().map(GrantWriteRequests::requestKey).distinct().count()
        >= change.requests() + others;
  }

  /** The actor of the last of some requests, if one user made them all in the same way. */
  private Optional<Actor> unanimous(List<ActorRecord> candidates) {
    long users =
        candidates.stream().map(requests::actorOf).map(Actor::describe).distinct().limit(2).count();
    return users == 1
        ? candidates.stream().max(comparing(ActorRecord::getCompleted)).map(requests::actorOf)
        : Optional.empty();
  }
}
