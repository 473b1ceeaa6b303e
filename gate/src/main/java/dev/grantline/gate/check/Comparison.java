package dev.grantline.gate.check;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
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
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What a change does to who can reach what, in one cluster. */
final class Comparison {
  private final String cluster;
  private final World base;
  private final World head;
  private final boolean live;

  private final ListMultimap<Permission, Row> revoked =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final ListMultimap<Permission, Row> refused =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final ListMultimap<Permission, Row> neverGranted =
      MultimapBuilder.hashKeys().arrayListValues().build();
  private final Multiset<Permission> opened = HashMultiset.create();

  /** Unless it is {@code live}, the sides hold only what is in the files. */
  Comparison(String cluster, World base, World head, boolean live) {
    this.cluster = cluster;
    this.base = base;
    this.head = head;
    this.live = live;
  }

  /** Only of a {@code change} is it worth saying what is new. */
  List<Finding> findings(boolean change) {
    for (Link link : head.links()) {
      if (link.crosses() && !standsForAMatch(link.from())) {
        ObjectState before = base.object(link.from());
        boolean existed = before != null && NamedReference.of(before).orElseThrow().equals(link);
        Row row = new Row(link.from(), link.to(), "");
        follow(link, existed, row);
        if (existed
            && !link.isPermitted(base)
            && !link.isPermitted(head)
            && head.isInAFile(link.from())) {
          neverGranted.put(link.permission(), row);
        }
      }
    }
    Targeting targeting = new Targeting(cluster, base, head, this::follow);
    List<Finding> findings = new ArrayList<>(targeting.changes());

    findings.addAll(revocations());
    findings.addAll(refusals());
    if (change) {
      findings.addAll(openings());
      findings.addAll(new Additions(cluster, base, head, targeting).findings());
    }
    return findings;
  }

  /**
   * Known once there are {@link #findings}. Such a reference is broken, or has a grant that was not
   * seen with it, and whose loss would not be either.
   */
  List<NotCovered> notCovered() {
    return neverGranted.asMap().values().stream()
        .map(
            rows -> {
              Row first = rows.iterator().next();
              return new NotCovered(
                  head.place(first.from()),
                  "no grant%s covers %s%s on either side; %s"
                      .formatted(
                          cluster.isEmpty() ? "" : " in cluster " + cluster,
                          first,
                          rows.size() == 1 ? "" : ", or " + (rows.size() - 1) + " more like it,",
                          live ? "add one" : "if it is kept elsewhere, use --live"));
            })
        .toList();
  }

  /** Files one crossing reference of the head under what has become of it. */
  private void follow(Link link, boolean existed, Row row) {
    Permission permission = link.permission();
    if (link.isPermitted(head)) {
      if (!link.isPermitted(base)) {
        opened.add(permission);
      }
    } else if (!existed) {
      refused.put(permission, row);
    } else if (link.isPermitted(base)) {
      revoked.put(permission, row);
    }
  }

  /** A Profile's bindings come and go with its matches, which speak for them. */
  private boolean standsForAMatch(ObjectId id) {
    return Match.of(requireNonNull(head.object(id)))
        .filter(match -> base.has(match.profile()) || head.has(match.profile()))
        .isPresent();
  }

  private List<Finding> revocations() {
    List<Finding> findings = new ArrayList<>();
    byGrant(base, head)
        .forEach(
            (grant, lost) -> {
              Place place = head.has(grant) ? head.place(grant) : base.place(grant).inBase();
              String change =
                  base.describe(grant) + (head.has(grant) ? " is narrowed" : " is removed");
              List<Row> rows =
                  lost.stream().flatMap(permission -> revoked.get(permission).stream()).toList();
              if (rows.isEmpty()) {
                findings.add(
                    Finding.of(
                            FindingType.ACCESS_REVOKED,
                            cluster,
                            place,
                            change
                                + ". Nothing that remains"
                                + (live ? "" : " in these files")
                                + " used:")
                        .withRows(lost.stream().map(permission -> Row.of(permission, "")).toList())
                        .as(Finding.Standing.REPORTED));
              } else {
                String message =
                    "%s, and no other grant covers %s:"
                        .formatted(change, Report.count(rows.size(), "reference"));
                findings.add(
                    Finding.of(FindingType.ACCESS_REVOKED, cluster, place, message).withRows(rows));
              }
            });
    return findings;
  }

  private List<Finding> openings() {
    List<Finding> findings = new ArrayList<>();
    byGrant(head, base)
        .forEach(
            (grant, added) -> {
              String message =
                  "%s opens %s:"
                      .formatted(
                          head.describe(grant), Report.count(added.size(), "new permission"));
              List<Row> rows =
                  added.stream()
                      .map(
                          permission ->
                              Row.of(
                                  permission,
                                  "used by " + Report.count(opened.count(permission), "reference")))
                      .toList();
              findings.add(
                  Finding.of(FindingType.PERMISSION_ADDED, cluster, head.place(grant), message)
                      .withRows(rows));
            });
    return findings;
  }

  /** The permissions that only one side has, each under the first grant that gives it there. */
  private static Map<ObjectId, List<Permission>> byGrant(World side, World other) {
    return side.permissions().stream()
        .filter(permission -> !other.covers(permission))
        .collect(groupingBy(permission -> side.grantsCovering(permission).get(0)));
  }

  /** One finding per grant that is needed. No grant can mend an invalid namespace. */
  private List<Finding> refusals() {
    return refused.keySet().stream()
        .filter(permission -> Names.isNamespace(permission.getNamespace()))
        .sorted(comparing(Permissions::key))
        .collect(
            groupingBy(
                permission ->
                    List.of(
                        permission.getNamespace(),
                        permission.getFrom().getNamespace(),
                        permission.getTo())))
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
        head.firstPlace(
            rows.stream().map(row -> head.isInAFile(row.from()) ? row.from() : row.to()));
    List<String> notes = new ArrayList<>();
    needed.forEach(permission -> notes.addAll(head.nearMisses(permission)));
    if (!live && head.all(Kind.REFERENCE_GRANT, owner).isEmpty()) {
      notes.add(
          "These files hold no grant in %s. If its grants are kept elsewhere, use gate --live."
              .formatted(owner));
    }
    notes.add("This grant would cover " + (rows.size() == 1 ? "it:" : "them:"));
    String message =
        "No grant in %s covers %s:".formatted(owner, Report.count(rows.size(), "reference"));
    return Finding.of(FindingType.NOT_GRANTED, cluster, place, message)
        .withRows(rows)
        .withAdvice(notes, GrantManifest.giving(needed, head::has));
  }
}
