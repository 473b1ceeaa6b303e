package dev.grantline.notify.internal;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.audit.actors.Actor;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds who made a change among the audit events that have arrived by now.
 *
 * <p>The audit queries match by every version of a grant, which takes a copy of the log. A notifier
 * keeps none, so it names a user only if all requests that fit the grant and the time are theirs.
 */
final class RecentActors implements AutoCloseable {
  /** What a watch's delay and the difference between two clocks may add up to. */
  private static final Duration SLACK = Duration.ofSeconds(5);

  private static final Map<String, Set<Effect>> EFFECTS =
      Map.of(
          "Created", Set.of(Effect.CREATED),
          "Updated", Set.of(Effect.SPEC_WRITTEN),
          "Deleted", Set.of(Effect.DELETED, Effect.PERHAPS_DELETED));

  private final Topics topics;
  private final Offsets offsets;
  private final TopicReader reader;

  RecentActors(Topics topics) {
    this.topics = topics;
    this.offsets = new Offsets(topics.kafka());
    this.reader = new TopicReader(topics.kafka());
  }

  /** The alerts, which are in order of time, with the actors that are known. */
  List<Alert> attribute(List<Alert> alerts) {
    Set<List<Object>> grants =
        alerts.stream().map(alert -> key(alert.cluster(), alert.grant())).collect(toSet());
    ListMultimap<List<Object>, ActorRecord> requests = ArrayListMultimap.create();
    for (TopicPartition partition :
        alerts.stream()
            .map(alert -> topics.partition(Topic.ACTORS, alert.cluster()))
            .collect(toSet())) {
      offsets
          .firstSince(partition, alerts.get(0).time().minus(SLACK))
          .ifPresent(
              first ->
                  reader.read(
                      partition,
                      first,
                      record ->
                          ActorTopic.actorIn(record)
                              .filter(request -> grants.contains(key(request)))
                              .ifPresent(request -> requests.put(key(request), request))));
    }
    return alerts.stream()
        .map(alert -> alert.by(actorOf(alert, requests.get(key(alert.cluster(), alert.grant())))))
        .toList();
  }

  static @Nullable Actor actorOf(Alert alert, List<ActorRecord> ofItsGrant) {
    List<ActorRecord> fitting =
        ofItsGrant.stream()
            .filter(
                request ->
                    EFFECTS.getOrDefault(alert.action(), Set.of()).contains(request.getEffect()))
            .filter(
                request -> List.of("", alert.text("/data/grant/uid")).contains(request.getUid()))
            .filter(
                request ->
                    Duration.between(request.getCompleted(), alert.time()).abs().compareTo(SLACK)
                        <= 0)
            // Of two servers that report one request, only the first knows of an impersonation.
            .sorted(Comparator.comparing(request -> request.getImpersonatedBy() == null))
            .toList();
    if (alert.wasFoundAfterAGap()
        || fitting.stream().map(ActorRecord::getUser).distinct().count() != 1) {
      return null;
    }
    ActorRecord request = fitting.get(0);
    return new Actor(
        request.getUser(), request.getGroups(), request.getImpersonatedBy(), request.getVerb());
  }

  private static List<Object> key(ActorRecord request) {
    return key(request.getCluster(), ActorTopic.grantOf(request));
  }

  private static List<Object> key(String cluster, ObjectId grant) {
    return List.of(cluster, grant);
  }

  @Override
  public void close() {
    try (offsets) {
      reader.close();
    }
  }
}
