package dev.grantline.gate.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.rules.Link;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Finds grants and references that are valid, but probably not what their author meant. */
final class LintChecks {
  private final String cluster;
  private final ClusterState state;
  private final List<Finding> findings = new ArrayList<>();

  LintChecks(String cluster, ClusterState state) {
    this.cluster = cluster;
    this.state = state;
  }

  List<Finding> findings(boolean spellingIsKnown) {
    Map<ObjectId, String> belongsIn = new HashMap<>();
    Set<Permission> seen = new HashSet<>();
    for (Link link : state.references()) {
      String owner = link.to().getNamespace();
      if (!link.isPermitted(state) && Names.isNamespace(owner) && seen.add(link.permission())) {
        state
            .misplacedFor(link.permission())
            .forEach(grant -> belongsIn.putIfAbsent(grant.getId(), owner));
      }
    }
    for (ObjectState grant : state.grants()) {
      List<Permission> permissions = Permissions.of(grant);
      String home = belongsIn.get(grant.getId());
      if (home != null) {
        add(
            FindingType.WRONG_NAMESPACE,
            grant,
            "is in the wrong namespace. It belongs in %s, beside what it opens.".formatted(home));
      } else if (permissions.stream().allMatch(LintChecks::admitsOwnNamespace)
          && permissions.stream().anyMatch(LintChecks::isNeedless)) {
        add(
            FindingType.WRONG_NAMESPACE,
            grant,
            "admits only its own namespace, which needs no grant. Move it beside what it opens.");
      } else {
        permissions.forEach(permission -> checkPermission(grant, permission));
        checkEntries(grant, permissions);
      }
    }
    if (!spellingIsKnown) {
      Kind.SOLAR.forEach(kind -> state.all(kind).forEach(this::checkSpelling));
    }
    return findings;
  }

  private void checkPermission(ObjectState grant, Permission permission) {
    GrantFrom from = permission.getFrom();
    if (isNeedless(permission)) {
      redundant(
          grant,
          "admits %s from its own namespace, which needs no grant. Remove the entry."
              .formatted(from.getKind()));
      return;
    }
    if (!hasRule(permission)) {
      return;
    }
    ObjectId first = state.grantsCovering(permission).get(0);
    if (!first.equals(grant.getId())) {
      redundant(
          grant,
          "repeats what %s permits to %s from %s. Removing only one of them revokes nothing."
              .formatted(Names.describe(first), from.getKind(), from.getNamespace()));
    }
    GrantFrom bindings =
        new GrantFrom(Kind.GROUP, Kind.RELEASE_BINDING.toString(), from.getNamespace());
    if (Kind.PROFILE.is(Permissions.from(permission))
        && !state.covers(new Permission(bindings, permission.getTo(), permission.getNamespace()))) {
      add(
          FindingType.PROFILE_WITHOUT_BINDING,
          grant,
          "admits Profile from %s but not ReleaseBinding, so the Targets would not see the bindings. Add that entry."
              .formatted(from.getNamespace()));
    }
  }

  private void checkEntries(ObjectState grant, List<Permission> permissions) {
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    checkEntries(
        grant,
        spec.getFrom(),
        permissions,
        Permission::getFrom,
        from -> "from entry for %s in %s".formatted(from.getKind(), from.getNamespace()));
    checkEntries(
        grant,
        spec.getTo(),
        permissions,
        Permission::getTo,
        to -> "to entry for " + ToEntries.describe(to));
  }

  private <E> void checkEntries(
      ObjectState grant,
      List<E> entries,
      List<Permission> permissions,
      Function<Permission, E> end,
      Function<E, String> name) {
    Set<E> valid = permissions.stream().map(end).collect(toSet());
    Set<E> useful = permissions.stream().filter(LintChecks::hasRule).map(end).collect(toSet());
    Set<E> seen = new HashSet<>();
    for (E entry : entries) {
      if (!seen.add(entry)) {
        redundant(grant, "repeats its %s. Remove one.".formatted(name.apply(entry)));
      } else if (valid.contains(entry) && !useful.contains(entry)) {
        redundant(
            grant,
            "has a %s, which pairs with no other entry to a reference that %s makes. Correct or remove it."
                .formatted(
                    name.apply(entry), ApiFamily.covering(grant.getId().getGroup()).title()));
      }
    }
  }

  private void checkSpelling(ObjectState object) {
    if (object.getReferences().stream()
        .anyMatch(reference -> reference.getSpelling() == Spelling.FLAT)) {
      add(
          FindingType.FLAT_SPELLING,
          object,
          "has the flat spelling, which SolAr drops after v0.3.0-rc2. With that upgrade, run `grantline migrate`.");
    }
  }

  private static boolean hasRule(Permission permission) {
    return Permissions.canBeNeeded(permission) || Permissions.isForUnreadKind(permission);
  }

  private static boolean admitsOwnNamespace(Permission permission) {
    return permission.getNamespace().equals(permission.getFrom().getNamespace());
  }

  /** Within a namespace, only a ReleaseBinding that spells that namespace out needs a grant. */
  private static boolean isNeedless(Permission permission) {
    return admitsOwnNamespace(permission)
        && !permission.getFrom().getKind().equals(Kind.RELEASE_BINDING.toString());
  }

  private void redundant(ObjectState grant, String predicate) {
    add(FindingType.REDUNDANT, grant, predicate);
  }

  private void add(FindingType type, ObjectState object, String predicate) {
    String message = Names.describe(object.getId()) + " " + predicate;
    findings.add(Finding.of(type, cluster, state.place(object.getId()), message));
  }
}
