package dev.grantline.gate.check;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.Row;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares access in one cluster before and after a change, and reports the differences. */
final class AccessComparison {
  private final String cluster;
  private final ClusterState base;
  private final ClusterState proposed;
  private final boolean live;

  private final ListMultimap<Permission, Row> revoked = ArrayListMultimap.create();
  private final ListMultimap<Permission, Row> refused = ArrayListMultimap.create();
  private final ListMultimap<Permission, Row> neverGranted = ArrayListMultimap.create();
  private final Multiset<Permission> opened = HashMultiset.create();

  /** Unless {@code live} is set, the two states hold only what is in the files. */
  AccessComparison(String cluster, ClusterState base, ClusterState proposed, boolean live) {
    this.cluster = cluster;
    this.base = base;
    this.proposed = proposed;
    this.live = live;
  }

  /** New permissions and objects are reported only for a {@code change}, and not by lint. */
  List<Finding> findings(boolean change) {
    Set<Link> atBase = new HashSet<>(base.references());
    for (Link link : proposed.references()) {
      if (link.crosses() && !isProfilesBinding(link.from())) {
        boolean existed = atBase.contains(link);
        Row row = new Row(link.from(), link.to(), "");
        classify(link, existed, row);
        if (existed && Kind.TARGET.is(link.from()) && link.isPermitted(proposed)) {
          // SolAr makes RenderArtifacts beside a Target, and needs their own grant to delete them.
          ObjectId artifact = Kind.RENDER_ARTIFACT.id(link.from().getNamespace(), "");
          classify(
              Link.between(artifact, link.to()),
              true,
              new Row(link.from(), link.to(), "its RenderArtifacts"));
        }
        if (existed
            && !link.isPermitted(base)
            && !link.isPermitted(proposed)
            && proposed.isInAFile(link.from())) {
          neverGranted.put(link.permission(), row);
        }
      }
    }
    ProfileMatchChanges matches = new ProfileMatchChanges(cluster, base, proposed, this::classify);
    List<Finding> findings = new ArrayList<>(matches.changes());

    byGrant(base, proposed).forEach((grant, lost) -> findings.add(revocation(grant, lost)));
    findings.addAll(refusals());
    if (change) {
      byGrant(proposed, base).forEach((grant, added) -> findings.add(opening(grant, added)));
      findings.addAll(new RemovedObjectFindings(cluster, base, proposed).findings());
      findings.addAll(new NewObjectFindings(cluster, base, proposed, matches).findings());
    }
    return findings;
  }

  /**
   * The references that no grant covers in either version; call {@link #findings} first. Each is
   * broken already, or relies on a grant that the gate cannot see and so could not see removed.
   */
  List<NotCovered> notCovered() {
    List<NotCovered> notCovered = new ArrayList<>();
    for (Permission permission : neverGranted.keySet()) {
      List<Row> rows = neverGranted.get(permission);
      String cause =
          "no grant%s covers %s%s on either side; %s"
              .formatted(
                  cluster.isEmpty() ? "" : " in cluster " + cluster,
                  rows.get(0),
                  rows.size() == 1 ? "" : ", or " + (rows.size() - 1) + " more like it,",
                  live ? "add one" : "if it is kept elsewhere, use --live");
      notCovered.add(new NotCovered(proposed.place(rows.get(0).from()), cause));
    }
    return notCovered;
  }

  /** Records whether a proposed cross-namespace reference is opened, refused or revoked. */
  private void classify(Link link, boolean existed, Row row) {
    Permission permission = link.permission();
    if (link.isPermitted(proposed)) {
      if (!link.isPermitted(base)) {
        opened.add(proposed.givenFor(permission));
      }
    } else if (!existed) {
      refused.put(permission, row);
    } else if (link.isPermitted(base)) {
      revoked.put(base.givenFor(permission), row);
    }
  }

  /** A Profile's own bindings come and go with its matches, so those are checked instead. */
  private boolean isProfilesBinding(ObjectId id) {
    return Match.of(requireNonNull(proposed.object(id)))
        .filter(match -> base.has(match.profile()) || proposed.has(match.profile()))
        .isPresent();
  }

  private Finding revocation(ObjectId grant, List<Permission> lost) {
    Place place = proposed.has(grant) ? proposed.place(grant) : base.place(grant).inBase();
    String change = base.describe(grant) + (proposed.has(grant) ? " is narrowed" : " is removed");
    List<Row> rows = lost.stream().flatMap(permission -> revoked.get(permission).stream()).toList();
    if (rows.isEmpty()) {
      String message =
          lost.stream().anyMatch(Permissions::isForUnreadKind)
              ? change
                  + ". Grantline does not read all the kinds that it admitted, so check who used:"
              : change + ". Nothing that remains" + (live ? "" : " in these files") + " used:";
      return Finding.of(FindingType.ACCESS_REVOKED, cluster, place, message)
          .withRows(lost.stream().map(permission -> Row.of(permission, "")).toList())
          .as(Finding.Standing.REPORTED);
    }
    String message =
        change + ", and no other grant covers " + Report.count(rows.size(), "reference") + ":";
    return Finding.of(FindingType.ACCESS_REVOKED, cluster, place, message).withRows(rows);
  }

  private Finding opening(ObjectId grant, List<Permission> added) {
    String message =
        proposed.describe(grant) + " opens " + Report.count(added.size(), "new permission") + ":";
    List<Row> rows = new ArrayList<>();
    for (Permission permission : added) {
      rows.add(
          Row.of(permission, "used by " + Report.count(opened.count(permission), "reference")));
    }
    return Finding.of(FindingType.PERMISSION_ADDED, cluster, proposed.place(grant), message)
        .withRows(rows);
  }

  /** The permissions that only one version has, each under the first grant that gives it there. */
  private static Map<ObjectId, List<Permission>> byGrant(ClusterState version, ClusterState other) {
    return version.permissions().stream()
        .filter(permission -> !other.covers(permission))
        .collect(groupingBy(permission -> version.grantsCovering(permission).get(0)));
  }

  /** One finding per grant that is needed. No grant can mend an invalid namespace. */
  private List<Finding> refusals() {
    return refused.keySet().stream()
        .filter(permission -> Names.isNamespace(permission.getNamespace()))
        .sorted(comparing(Permissions::key))
        .collect(
            groupingBy(
                each ->
                    List.of(
                        each.getNamespace(),
                        each.getFrom().getGroup(),
                        each.getFrom().getNamespace(),
                        each.getTo())))
        .values()
        .stream()
        .map(this::refusal)
        .toList();
  }

  private Finding refusal(List<Permission> needed) {
    String owner = needed.get(0).getNamespace();
    List<Row> rows =
        needed.stream().flatMap(permission -> refused.get(permission).stream()).toList();
    Place place =
        proposed.firstPlace(
            rows.stream().map(row -> proposed.isInAFile(row.from()) ? row.from() : row.to()));
    List<String> notes = new ArrayList<>();
    needed.forEach(permission -> notes.addAll(proposed.nearMisses(permission)));
    if (!live
        && proposed
            .all(ApiFamily.covering(needed.get(0).getFrom().getGroup()).grant(), owner)
            .isEmpty()) {
      notes.add(
          "These files hold no grant in %s. If its grants are kept elsewhere, use gate --live."
              .formatted(owner));
    }
    notes.add("This grant would cover " + (rows.size() == 1 ? "it:" : "them:"));
    String message =
        "No grant in %s covers %s:".formatted(owner, Report.count(rows.size(), "reference"));
    return Finding.of(FindingType.NOT_GRANTED, cluster, place, message)
        .withRows(rows)
        .withAdvice(notes, GrantManifest.giving(needed, proposed::has));
  }
}
