package dev.grantline.audit.explain;

import static java.util.stream.Collectors.joining;

import dev.grantline.audit.model.State;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.rules.NearMisses;
import dev.grantline.rules.internal.MisplacedGrants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** For permissions that are missing: the grants that nearly give them, and those that would. */
final class Remedies {
  private final State state;
  private final Set<Permission> missing;
  private final Predicate<String> visible;
  private final MisplacedGrants misplaced;

  Remedies(State state, Set<Permission> missing, Predicate<String> visible) {
    this.visible = visible;
    this.state = state;
    this.missing = missing;
    this.misplaced = new MisplacedGrants(state::all, /* complete= */ true);
  }

  List<String> nearMisses() {
    List<ObjectState> grants = missing.isEmpty() ? List.of() : state.all(Kind.REFERENCE_GRANT);
    return missing.stream()
        .flatMap(
            permission ->
                grants.stream()
                    .filter(grant -> visible.test(grant.getId().getNamespace()))
                    .flatMap(
                        grant ->
                            NearMisses.between(grant, permission)
                                .filter(miss -> isSuspect(grant, permission))
                                .stream()))
        .toList();
  }

  private boolean isSuspect(ObjectState grant, Permission permission) {
    return grant.getId().getNamespace().equals(permission.getNamespace())
        || misplaced.isMisplaced(grant.getId(), permission);
  }

  /** One grant per pair of namespaces and referenced kind, so that nothing else is opened. */
  @Nullable String fix() {
    Map<List<String>, List<Permission>> groups = new LinkedHashMap<>();
    missing.stream()
        .filter(permission -> Names.isNamespace(permission.getNamespace()))
        .forEach(
            permission ->
                groups
                    .computeIfAbsent(
                        List.of(
                            permission.getNamespace(),
                            permission.getFrom().getNamespace(),
                            permission.getTo().getKind()),
                        none -> new ArrayList<>())
                    .add(permission));
    return groups.isEmpty()
        ? null
        : groups.values().stream().map(this::grant).collect(joining("---\n"));
  }

  private String grant(List<Permission> permissions) {
    return visible.test(permissions.get(0).getNamespace())
        ? GrantManifest.giving(permissions, id -> state.object(id) != null)
        : GrantManifest.givingUnseen(permissions);
  }
}
