package dev.grantline.scan.internal;

import static java.util.Comparator.comparing;

import com.google.common.base.Strings;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Filter;
import dev.grantline.gate.check.Assessment;
import dev.grantline.gate.report.Finding;
import dev.grantline.rules.Link;
import dev.grantline.rules.Permissions;
import dev.grantline.scan.internal.ScanResult.GrantFinding;
import dev.grantline.scan.internal.ScanResult.Item;
import dev.grantline.scan.internal.ScanResult.Unread;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.Expiry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Works out the state of each permission from the objects of one cluster. */
final class ClusterScan {
  /** The references that need one permission, and the grants that give it. */
  private static final class Use {
    final SortedSet<String> grants = new TreeSet<>();
    final SortedSet<String> referrers = new TreeSet<>();
    final List<Optional<Instant>> expiries = new ArrayList<>();
    long references;
  }

  private final ListedCluster cluster;
  private final Filter filter;
  private final Set<Permission> given = new HashSet<>();
  private final Map<Permission, Use> uses = new HashMap<>();

  private ClusterScan(ListedCluster cluster, Filter filter) {
    this.cluster = cluster;
    this.filter = filter;
  }

  static ScanResult of(ListedCluster cluster, Filter filter) {
    return new ClusterScan(cluster, filter).result();
  }

  private ScanResult result() {
    cluster.objects().values().forEach(object -> given.addAll(Permissions.of(object)));
    List<Finding> findings =
        Assessment.ofLiveCluster(
            cluster.name(), cluster.objects(), cluster.grantSpecs(), this::addReference);
    cluster.objects().values().forEach(this::addPermissions);
    List<Item> items =
        uses.entrySet().stream()
            .map(use -> item(use.getKey(), use.getValue()))
            .filter(item -> filter.admitsGrants(item.to().namespace(), item.grants()))
            .sorted(
                comparing((Item item) -> item.to().namespace())
                    .thenComparing(item -> item.to().kind())
                    .thenComparing(item -> Strings.nullToEmpty(item.to().name()))
                    .thenComparing(item -> item.from().namespace())
                    .thenComparing(item -> item.from().kind()))
            .toList();
    return new ScanResult(
        items,
        admitted(findings, items),
        unread(),
        cluster.skipped().stream().map(ApiFamily::skipped).toList());
  }

  private void addReference(Link link) {
    if (filter.admits(End.of(link.from()), End.of(link.to()))) {
      List<Permission> used =
          Permissions.sufficientFor(link.permission()).stream().filter(given::contains).toList();
      for (Permission permission : used.isEmpty() ? List.of(link.permission()) : used) {
        Use use = uses.computeIfAbsent(permission, none -> new Use());
        use.references++;
        use.referrers.add(link.from().getName());
      }
    }
  }

  /** A permission names no object, so a filter by name keeps only those that the object needs. */
  private void addPermissions(ObjectState grant) {
    for (Permission permission : Permissions.of(grant)) {
      if (uses.containsKey(permission) || filter.admits(End.from(permission), End.to(permission))) {
        Use use = uses.computeIfAbsent(permission, none -> new Use());
        use.grants.add(grant.getId().getName());
        use.expiries.add(Expiry.of(grant));
      }
    }
  }

  private Item item(Permission permission, Use use) {
    End from = End.from(permission);
    return new Item(
        cluster.name(),
        from,
        End.to(permission),
        state(permission, use),
        List.copyOf(use.grants),
        use.references,
        use.referrers.stream()
            .map(name -> new End(from.group(), from.kind(), from.namespace(), name))
            .toList(),
        Expiry.ofAll(use.expiries).orElse(null));
  }

  private String state(Permission permission, Use use) {
    if (use.grants.isEmpty()) {
      return isUnread(ApiFamily.covering(permission.getFrom().getGroup()).grant())
          ? ScanResult.UNKNOWN
          : ScanResult.REFUSED;
    }
    if (use.references > 0) {
      return ScanResult.USED;
    }
    Kind from = Kind.of(Permissions.from(permission)).orElse(null);
    return from == null || isUnread(from) || (from == Kind.PROFILE && isUnread(Kind.TARGET))
        ? ScanResult.UNKNOWN
        : ScanResult.UNUSED;
  }

  private boolean isUnread(Kind kind) {
    return cluster.unread().containsKey(kind);
  }

  /** A grant that permits nothing has no item, so only its namespace or name can select it. */
  private List<GrantFinding> admitted(List<Finding> findings, List<Item> items) {
    Set<String> behindItems = new HashSet<>();
    items.forEach(
        item -> item.grants().forEach(name -> behindItems.add(item.to().namespace() + "/" + name)));
    List<GrantFinding> admitted = new ArrayList<>();
    for (Finding finding : findings) {
      String grant = finding.place().file();
      String home = grant.substring(0, grant.indexOf('/'));
      End itself = End.of(Kind.REFERENCE_GRANT.id(home, grant.substring(home.length() + 1)));
      if ((behindItems.contains(grant) || filter.admits(itself, itself))
          && filter.admitsGrants(home, List.of(grant.substring(home.length() + 1)))) {
        admitted.add(
            new GrantFinding(
                cluster.name(),
                grant,
                finding.type().toString(),
                finding.blocks(),
                finding.message()));
      }
    }
    return admitted;
  }

  private List<Unread> unread() {
    Map<String, List<String>> byCause = new LinkedHashMap<>();
    cluster
        .unread()
        .forEach(
            (kind, cause) ->
                byCause.computeIfAbsent(cause, none -> new ArrayList<>()).add(kind.toString()));
    return byCause.entrySet().stream()
        .map(one -> new Unread(cluster.name(), one.getValue(), one.getKey()))
        .toList();
  }
}
