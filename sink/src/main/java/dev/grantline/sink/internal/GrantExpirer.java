package dev.grantline.sink.internal;

import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.Rbac;
import dev.grantline.kube.Watches;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.kube.internal.JsonProjection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.internal.Expiry;
import dev.grantline.schemas.kafka.Checkpoints;
import dev.grantline.schemas.kafka.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deletes each of a cluster's grants once the time in its annotation has passed. The deletion is
 * what revokes, so SolAr agrees, and no clock enters the topology.
 */
public final class GrantExpirer implements ClusterLoop.Role {
  public static final List<Rbac.Need> NEEDS =
      Stream.of("list", "watch", "delete")
          .map(verb -> new Rbac.Need(verb, Kind.GROUP, Kind.REFERENCE_GRANT.plural()))
          .toList();

  private static final Logger logger = LoggerFactory.getLogger(GrantExpirer.class);
  private static final JsonProjection.Fields FIELDS =
      FieldAllowList.of(Kind.REFERENCE_GRANT, Set.of());
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration RETRY_AFTER = Duration.ofSeconds(10);

  private final Topics topics;
  private final String cluster;
  private @Nullable Source verified;
  private final InstantSource clock;
  private final Counter expired;
  private final ExpiringGrantsInUse inUse;

  /** Only those with the annotation. */
  private final Map<ObjectId, ObjectState> grants = new ConcurrentHashMap<>();

  private final Map<ObjectId, Instant> failedAt = new ConcurrentHashMap<>();
  private final Set<ObjectId> reported = ConcurrentHashMap.newKeySet();

  public GrantExpirer(Topics topics, String cluster, InstantSource clock, MeterRegistry meters) {
    this.topics = topics;
    this.cluster = cluster;
    this.clock = clock;
    this.inUse = new ExpiringGrantsInUse(cluster);
    Tags tags = Tags.of("cluster", cluster);
    this.expired =
        Counter.builder("grantline.expired.grants")
            .description("Grants that were deleted because their time had passed")
            .tags(tags)
            .register(meters);
    Gauge.builder(
            "grantline.invalid.expiries",
            () -> grants.values().stream().filter(Expiry::isInvalid).count())
        .description("Grants whose expiry is no time")
        .tags(tags)
        .register(meters);
    Gauge.builder("grantline.expiring.grants.in.use", inUse::count)
        .description(
            "Grants that expire within a day, and without which a reference would be refused")
        .tags(tags)
        .register(meters);
  }

  @Override
  public void attempt(Api api, ClusterLoop.Health health) throws InterruptedException {
    BlockingQueue<Problem> breaks = new LinkedBlockingQueue<>();
    Watches.Listener listener =
        new Watches.Listener() {
          @Override
          public void changed(Kind kind, JsonNode object, boolean deleted) {
            see(object, deleted);
          }

          @Override
          public void broke(Problem why, Duration gap) {
            breaks.add(why);
          }
        };
    grants.clear();
    try (Watches watches =
        Watches.open(
            api,
            List.of(Kind.REFERENCE_GRANT),
            kind -> FIELDS,
            (kind, object) -> see(object, false),
            listener)) {
      watches.release();
      health.ready("deleting the grants that expire");
      Problem broken;
      do {
        for (ObjectState grant : grants.values()) {
          attendTo(api, grant);
        }
        inUse.update(api, grants.values(), clock.instant());
        broken = breaks.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
      } while (broken == null);
      throw broken;
    }
  }

  private void see(JsonNode object, boolean deleted) {
    ObjectState grant = Normaliser.PLAIN.normalise(Kind.REFERENCE_GRANT, object);
    if (deleted || (Expiry.of(grant).isEmpty() && !Expiry.isInvalid(grant))) {
      grants.remove(grant.getId());
      failedAt.remove(grant.getId());
      reported.remove(grant.getId());
    } else {
      grants.put(grant.getId(), grant);
    }
  }

  /** A grant that the server will not let go holds up no other. */
  private void attendTo(Api api, ObjectState grant) throws InterruptedException {
    ObjectId id = grant.getId();
    if (clock.instant().isBefore(failedAt.getOrDefault(id, Instant.EPOCH).plus(RETRY_AFTER))) {
      return;
    }
    try {
      if (hasExpired(grant) && grant.getTerminating()) {
        if (reported.add(id)) {
          logger.warn(
              "{} of {} has expired, and still permits: a finalizer holds up its deletion. Remove the finalizer.",
              Names.describe(id),
              cluster);
        }
      } else if (hasExpired(grant)) {
        deleteIfStillExpired(api, id);
      } else if (Expiry.isInvalid(grant) && reported.add(id)) {
        logger.warn("{} of {}: {}", Names.describe(id), cluster, Expiry.ADVICE);
        api.send(
            "POST",
            "/api/v1/namespaces/" + Api.segment(id.getNamespace()) + "/events",
            warning(grant));
      }
    } catch (ApiFailure e) {
      if (e.status() == ApiFailure.NO_ANSWER) {
        throw e;
      }
      if (e.status() != ApiFailure.CONFLICT
          && e.status() != ApiFailure.NOT_FOUND
          && failedAt.put(id, clock.instant()) == null) {
        logger.warn("expiry of {}: {}", cluster, e.getMessage());
      }
    }
  }

  /** The watch may be behind an edit that gave the grant more time. */
  private void deleteIfStillExpired(Api api, ObjectId id) throws InterruptedException {
    List<ObjectState> found = new ArrayList<>();
    api.list(
        Api.listOfOne(id),
        FIELDS,
        object -> found.add(Normaliser.PLAIN.normalise(Kind.REFERENCE_GRANT, object)));
    for (ObjectState grant : found) {
      if (hasExpired(grant) && !grant.getTerminating()) {
        requireTheLoggedCluster(api);
        api.send(
            "DELETE", Api.path(id), Api.preconditions(grant.getUid(), grant.getResourceVersion()));
        expired.increment();
        logger.info("{} of {} has expired, and was deleted.", Names.describe(id), cluster);
      }
    }
  }

  /** A context under the wrong name must not lose its grants. */
  private void requireTheLoggedCluster(Api api) throws InterruptedException {
    Source source = api.source();
    if (!Objects.equals(source, verified)) {
      Head head = Checkpoints.head(topics, cluster);
      if (head == null || !Objects.equals(source, head.getSource())) {
        throw new Problem(
            "No grant is deleted until the log knows this cluster as %s. Check --cluster, and that its bridge runs."
                .formatted(cluster));
      }
      verified = source;
    }
  }

  private boolean hasExpired(ObjectState grant) {
    return Expiry.of(grant).filter(time -> !time.isAfter(clock.instant())).isPresent();
  }

  private JsonNode warning(ObjectState grant) {
    String now = clock.instant().truncatedTo(ChronoUnit.SECONDS).toString();
    ObjectNode event =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", "Warning")
            .put("reason", "InvalidExpiry")
            .put("message", "This grant stays, because " + Expiry.ADVICE)
            .put("firstTimestamp", now)
            .put("lastTimestamp", now);
    event.putObject("metadata").put("name", "expiry." + grant.getUid());
    event.putObject("source").put("component", Names.GRANTLINE);
    event
        .putObject("involvedObject")
        .put("apiVersion", Kind.API_VERSION)
        .put("kind", grant.getId().getKind())
        .put("namespace", grant.getId().getNamespace())
        .put("name", grant.getId().getName())
        .put("uid", grant.getUid());
    return event;
  }
}
