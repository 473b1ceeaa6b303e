package dev.grantline.audit.actors;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.ActorTopic;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The API requests, from Kubernetes audit events, that may concern the grants of one name. */
final class GrantWriteRequests {
  /** An API server gives up on a request after this long. */
  private static final Duration LONGEST = Duration.ofMinutes(1);

  private final ListMultimap<List<Object>, ActorRecord> exact = ArrayListMultimap.create();
  private final NavigableMap<Instant, List<ActorRecord>> byCompletion = new TreeMap<>();
  private final Map<List<String>, String> impersonators = new HashMap<>();

  GrantWriteRequests(Sql sql, String cluster, ObjectId id) {
    ListMultimap<List<String>, ActorRecord> reports = ArrayListMultimap.create();
    sql.list(
            row -> Codec.ACTOR.decode(row.bytes("record")),
            "SELECT record FROM actor WHERE cluster = ? AND ns = ? AND name IN (?, ?) ORDER BY name, hash",
            cluster,
            id.getNamespace(),
            ActorTopic.nameOf(id),
            ActorTopic.nameOf(new ObjectId(id.getGroup(), id.getKind(), id.getNamespace(), "")))
        .forEach(record -> reports.put(requestKey(record), record));
    reports.asMap().values().forEach(same -> addReportsOfOneRequest(List.copyOf(same)));
  }

  /** The requests whose response had this version. */
  List<ActorRecord> yielding(String uid, String resourceVersion) {
    return exact.get(List.of(uid, resourceVersion));
  }

  List<ActorRecord> yielding(String uid, long generation) {
    return exact.get(List.of(uid, generation));
  }

  List<ActorRecord> deleting(String uid) {
    return exact.get(List.of(uid));
  }

  /** The requests that were under way at some time in a range. */
  Stream<ActorRecord> during(Instant from, Instant to) {
    return byCompletion.subMap(from, true, to.plus(LONGEST), true).values().stream()
        .flatMap(List::stream)
        .filter(record -> !record.getReceived().isAfter(to));
  }

  Actor actorOf(ActorRecord record) {
    return new Actor(
        record.getUser(),
        record.getGroups(),
        record.getImpersonatedBy() != null
            ? record.getImpersonatedBy()
            : impersonators.get(requestKey(record)),
        record.getVerb());
  }

  /**
   * Both kube-apiserver and the aggregated server behind it report a request. Only the first knows
   * of an impersonation, and only the second sees the bodies.
   */
  private void addReportsOfOneRequest(List<ActorRecord> reports) {
    boolean anyExact = reports.stream().anyMatch(ActorRecord::getExact);
    for (ActorRecord record : reports) {
      if (record.getImpersonatedBy() != null) {
        impersonators.put(requestKey(record), record.getImpersonatedBy());
      }
      if (record.getExact() || !anyExact) {
        add(record);
      }
    }
  }

  private void add(ActorRecord record) {
    byCompletion.computeIfAbsent(record.getCompleted(), none -> new ArrayList<>()).add(record);
    if (record.getExact() && record.getEffect() == Effect.DELETED) {
      exact.put(List.of(record.getUid()), record);
    } else if (record.getExact()) {
      exact.put(List.of(record.getUid(), record.getResourceVersion()), record);
      exact.put(List.of(record.getUid(), record.getGeneration()), record);
    }
  }

  /** Identifies a request. It includes the user, so nobody can hide a request by reusing its id. */
  static List<String> requestKey(ActorRecord record) {
    String id = record.getAuditId();
    return List.of(
        id.isEmpty() ? record.getReceived().toString() : id, record.getUser(), record.getVerb());
  }
}
