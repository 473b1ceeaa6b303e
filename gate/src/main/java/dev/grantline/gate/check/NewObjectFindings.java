package dev.grantline.gate.check;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.Row;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reports new Profiles, Releases and Targets, each with the rollouts that it takes part in. */
final class NewObjectFindings {
  private final String cluster;
  private final ClusterState base;
  private final ClusterState proposed;
  private final ProfileMatchChanges matches;
  private final ListMultimap<ObjectId, Row> rollouts = ArrayListMultimap.create();

  NewObjectFindings(
      String cluster, ClusterState base, ClusterState proposed, ProfileMatchChanges matches) {
    this.cluster = cluster;
    this.base = base;
    this.proposed = proposed;
    this.matches = matches;
  }

  List<Finding> findings() {
    proposed.all(Kind.PROFILE).forEach(this::expandProfile);
    proposed.all(Kind.RELEASE_BINDING).forEach(this::expandBinding);
    return Stream.of(Kind.PROFILE, Kind.RELEASE, Kind.TARGET)
        .flatMap(kind -> proposed.all(kind).stream().map(ObjectState::getId))
        .filter(this::isNew)
        .map(this::finding)
        .toList();
  }

  private void expandProfile(ObjectState profile) {
    ObjectId release = Link.of(profile, Kind.RELEASE).to();
    boolean newProfile = isNew(profile.getId());
    boolean newRelease = isNew(release);
    for (Row row : matches.reached(profile, !newProfile && !newRelease)) {
      if (newProfile) {
        rollouts.put(profile.getId(), row);
      }
      add(row, release, newRelease);
    }
  }

  private void expandBinding(ObjectState binding) {
    Link link = Link.of(binding, Kind.TARGET);
    ObjectId release = Link.of(binding, Kind.RELEASE).to();
    if (link.isPermitted(proposed) && Match.of(binding).isEmpty()) {
      add(new Row(link.from(), link.to(), "Release " + release.getName()), release, isNew(release));
    }
  }

  private void add(Row row, ObjectId release, boolean newRelease) {
    if (newRelease) {
      rollouts.put(release, row);
    }
    if (isNew(row.to())) {
      rollouts.put(row.to(), row);
    }
  }

  private Finding finding(ObjectId id) {
    Collection<Row> rows = rollouts.get(id);
    String extent;
    if (Kind.TARGET.is(id)) {
      extent = "is reached by " + Report.count(rows.size(), "rollout");
    } else {
      Map<ObjectId, Row> perTarget = new HashMap<>();
      rows.forEach(row -> perTarget.putIfAbsent(row.to(), row));
      rows = perTarget.values();
      extent = "reaches " + Report.count(rows.size(), "Target");
    }
    String message =
        "%s is new, and %s%s".formatted(Names.describe(id), extent, rows.isEmpty() ? "." : ":");
    return Finding.of(FindingType.ADDED, cluster, proposed.place(id), message).withRows(rows);
  }

  private boolean isNew(ObjectId id) {
    return !base.has(id) && proposed.has(id);
  }
}
