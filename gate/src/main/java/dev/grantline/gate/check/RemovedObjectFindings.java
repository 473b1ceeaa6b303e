package dev.grantline.gate.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.Row;
import dev.grantline.rules.Link;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reports the rollouts that end with a deleted Profile, and references that lose their object. */
record RemovedObjectFindings(String cluster, ClusterState base, ClusterState proposed) {
  List<Finding> findings() {
    return Stream.concat(endedRollouts(), danglingReferences()).toList();
  }

  /** A Target that another Profile gives the same Release keeps it, as after a renaming. */
  private Stream<Finding> endedRollouts() {
    List<ObjectState> deleted =
        base.all(Kind.PROFILE).stream().filter(profile -> !proposed.has(profile.getId())).toList();
    if (deleted.isEmpty()) {
      return Stream.empty();
    }
    ProfileMatchChanges before = ProfileMatchChanges.within(base);
    ProfileMatchChanges after = ProfileMatchChanges.within(proposed);
    Set<ObjectId> releases = deleted.stream().map(RemovedObjectFindings::release).collect(toSet());
    SetMultimap<ObjectId, ObjectId> stillReached = HashMultimap.create();
    for (ObjectState profile : proposed.all(Kind.PROFILE)) {
      if (releases.contains(release(profile))) {
        after.reached(profile, false).forEach(row -> stillReached.put(release(profile), row.to()));
      }
    }
    return deleted.stream()
        .map(
            profile -> {
              List<Row> rows =
                  before.reached(profile, false).stream()
                      .filter(
                          row ->
                              proposed.has(row.to())
                                  && !stillReached.containsEntry(release(profile), row.to()))
                      .toList();
              String message =
                  "%s is removed, and takes its Release from %s:"
                      .formatted(
                          Names.describe(profile.getId()), Report.count(rows.size(), "Target"));
              return Finding.of(
                      FindingType.TARGETING_CHANGED,
                      cluster,
                      base.place(profile.getId()).inBase(),
                      message)
                  .withRows(rows);
            })
        .filter(finding -> !finding.rows().isEmpty());
  }

  /** One finding for each object that is missing. */
  private Stream<Finding> danglingReferences() {
    ListMultimap<ObjectId, Row> byMissing = ArrayListMultimap.create();
    for (Kind kind : Kind.values()) {
      for (ObjectState referrer : proposed.all(kind)) {
        ObjectState before = base.object(referrer.getId());
        for (ObjectId to : referenced(referrer)) {
          if (before != null && !proposed.has(to) && namedAnObject(before, referrer, to)) {
            byMissing.put(to, new Row(referrer.getId(), to, ""));
          }
        }
      }
    }
    return byMissing.keySet().stream().map(missing -> notFound(missing, byMissing.get(missing)));
  }

  /** Whether this reference, or one that it replaces, led to an object of the base's files. */
  private boolean namedAnObject(ObjectState before, ObjectState after, ObjectId to) {
    return referenced(before).stream()
        .filter(old -> old.getKind().equals(to.getKind()) && base.isInAFile(old))
        .anyMatch(old -> old.equals(to) || !referenced(after).contains(old));
  }

  private Finding notFound(ObjectId missing, List<Row> rows) {
    boolean removed = base.has(missing);
    Place place =
        removed ? base.place(missing).inBase() : proposed.firstPlace(rows.stream().map(Row::from));
    String message =
        "%s %s, but is named by %s:"
            .formatted(
                Names.describe(missing),
                removed ? "is removed" : "is not in these files",
                Report.count(rows.size(), "reference"));
    return Finding.of(FindingType.NOT_FOUND, cluster, place, message).withRows(rows);
  }

  private static List<ObjectId> referenced(ObjectState object) {
    return object.getReferences().stream().map(Reference::getTo).toList();
  }

  private static ObjectId release(ObjectState profile) {
    return Link.of(profile, Kind.RELEASE).to();
  }
}
