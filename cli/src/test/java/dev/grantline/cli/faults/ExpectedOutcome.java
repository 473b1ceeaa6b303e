package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * What must hold once a fault is over. Statuses and open accesses are compared with a brute-force
 * answer for the objects that the API server holds. The trail is compared with what the test says
 * that it did: unless it says otherwise, each reference was granted once and nothing was revoked.
 *
 * <p>What was said accumulates, so tests that share an installation share one of these.
 */
final class ExpectedOutcome {
  private final Installation grantline;
  private final String cluster;
  private final Map<ObjectId, List<Change>> histories = new HashMap<>();
  private final Table<ObjectId, ObjectId, List<Change>> former = HashBasedTable.create();
  private final List<ObjectId> revoked = new ArrayList<>();
  private final Set<ObjectId> withoutStatus = new HashSet<>();
  private Function<Kind, List<StoredObject>> lister;
  private boolean bindingsWritten;
  private int holes;
  private int alertsLost;

  ExpectedOutcome(Installation grantline, TestCluster hub) {
    this(grantline, hub, TestCluster.NAME);
  }

  ExpectedOutcome(Installation grantline, TestCluster hub, String cluster) {
    this.grantline = grantline;
    this.lister = hub::list;
    this.cluster = cluster;
  }

  /** All that has happened to an object's reference, or to each of a Profile's. */
  ExpectedOutcome history(ObjectId referrer, Change... changes) {
    histories.put(referrer, List.of(changes));
    return this;
  }

  /** All that happened to a reference that the object had before its present one. */
  ExpectedOutcome formerly(ObjectId referrer, ObjectId referenced, Change... changes) {
    former.put(referrer, referenced, List.of(changes));
    return this;
  }

  /** What happened next to some objects' references, after their history so far. */
  ExpectedOutcome then(Collection<ObjectId> referrers, Change change) {
    for (ObjectId referrer : referrers) {
      List<Change> history = new ArrayList<>(historyOf(referrer));
      history.add(change);
      histories.put(referrer, history);
    }
    return this;
  }

  /** A change to this grant took a permission away, and with it these objects' access. */
  ExpectedOutcome revoked(ObjectId grant, Collection<ObjectId> referrers) {
    revoked.add(grant);
    return then(referrers, Change.REVOKED);
  }

  ExpectedOutcome revoked(ObjectId grant, ObjectId... referrers) {
    return revoked(grant, List.of(referrers));
  }

  /** The sink has {@code --write all}, so each Profile must have exactly its bindings. */
  ExpectedOutcome withBindings() {
    bindingsWritten = true;
    return this;
  }

  /** Lists the cluster in another way than the hub does. */
  ExpectedOutcome listingWith(Function<Kind, List<StoredObject>> lister) {
    this.lister = lister;
    return this;
  }

  /** The API server has no room for this object's status. */
  ExpectedOutcome withoutStatus(ObjectId object) {
    withoutStatus.add(object);
    return this;
  }

  /** The fault left one more hole in the log, which {@code audit verify} must report. */
  ExpectedOutcome withHole() {
    holes++;
    return this;
  }

  /** The alerts so far went with their topic, and must not be sent again. */
  ExpectedOutcome withAlertsLost() {
    alertsLost = revoked.size();
    return this;
  }

  /** Waits until the log has an object, so that no later change of another kind overtakes it. */
  void awaitLogged(ObjectId object) {
    String key = Keys.of(cluster) + Keys.of(object);
    eventually(
        () ->
            assertThat(grantline.records().raw(Topic.EVENTS).stream().map(ConsumerRecord::key))
                .contains(key));
  }

  /** Waits until the cluster and the trail are right, then runs {@code audit verify}. */
  void holds() {
    settles();
    CommandResult verified = grantline.command("audit", "verify", "--cluster", cluster);
    assertThat(verified.status())
        .as("exit status of verify, after:%n%s%s", verified.out(), verified.err())
        .isEqualTo(holes > 0 ? 1 : 0);
    assertThat(verified.out().lines().filter(line -> line.contains("there is a hole")))
        .as("holes in:%n%s", verified.out())
        .hasSize(holes);
  }

  /** The same without {@code audit verify}, for the steps before a test's last. */
  void settles() {
    TopicContents records = grantline.records();
    eventually(
        () -> {
          ClusterContents census = ClusterContents.of(lister);
          assertThat(census.wrongStatuses(withoutStatus)).as("wrong statuses").isEmpty();
          if (bindingsWritten) {
            assertThat(census.wrongBindings()).as("bindings to write or delete").isEmpty();
          }
          List<TrailRecord> trail = records.read(Topic.ACCESS, cluster, Codec.TRAIL::decode);
          assertThat(trail).extracting(TrailRecord::getId).doesNotHaveDuplicates();
          assertThat(OpenAccesses.after(trail)).isEqualTo(census.standing());
          assertHistories(bodies(trail, AccessChange.class));
          assertRevocations(bodies(trail, Revocation.class), records);
        });
  }

  private void assertHistories(List<AccessChange> changes) {
    Map<ObjectId, Map<ObjectId, List<Change>>> recorded =
        changes.stream()
            .collect(
                groupingBy(
                    AccessChange::getFrom,
                    groupingBy(AccessChange::getTo, mapping(AccessChange::getChange, toList()))));
    for (var reference : former.cellSet()) {
      Map<ObjectId, List<Change>> references = recorded.get(reference.getRowKey());
      assertThat(references).containsEntry(reference.getColumnKey(), reference.getValue());
      references.remove(reference.getColumnKey());
    }
    histories.forEach(
        (referrer, history) ->
            assertThat(recorded.containsKey(referrer))
                .as("%s is in the trail", Names.describe(referrer))
                .isEqualTo(!history.isEmpty()));
    recorded.forEach(
        (referrer, references) ->
            assertThat(references.values())
                .as("history of %s", Names.describe(referrer))
                .containsOnly(historyOf(referrer)));
  }

  private void assertRevocations(List<Revocation> revocations, TopicContents records) {
    assertThat(revocations)
        .as("revoked grants")
        .extracting(revocation -> revocation.getCause().getObject())
        .containsExactlyInAnyOrderElementsOf(revoked);
    assertThat(records.alerts())
        .as("alerts")
        .filteredOn(alert -> alert.at("/data/cluster").asString().equals(cluster))
        .extracting(alert -> alert.path("id").asString())
        .isEqualTo(revocations.stream().skip(alertsLost).map(Revocation::getId).toList());
  }

  private List<Change> historyOf(ObjectId referrer) {
    return histories.getOrDefault(referrer, List.of(Change.GRANTED));
  }

  private static <T> List<T> bodies(List<TrailRecord> trail, Class<T> type) {
    return trail.stream()
        .map(TrailRecord::getBody)
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }
}
