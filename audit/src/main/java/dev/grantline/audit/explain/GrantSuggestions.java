package dev.grantline.audit.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.grantline.audit.model.State;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.rules.NearMisses;
import dev.grantline.rules.internal.MisplacedGrants;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Suggests grants for the permissions that are missing, and finds grants that nearly fit. */
final class GrantSuggestions {
  private final State state;
  private final Set<Permission> missing;
  private final Predicate<String> visible;
  private final MisplacedGrants misplaced;

  GrantSuggestions(State state, Set<Permission> missing, Predicate<String> visible) {
    this.visible = visible;
    this.state = state;
    this.missing = missing;
    this.misplaced = new MisplacedGrants(state::all, /* complete= */ true);
  }

  List<String> nearMisses() {
    List<ObjectState> grants = missing.isEmpty() ? List.of() : state.grants();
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

  /**
   * One grant per pair of namespaces and referenced kind, so that nothing else is opened. Each has
   * a name that is free in {@code latest}, so that nothing is replaced.
   */
  @Nullable String fix(State latest) {
    Set<Permission> fixable = Sets.filter(missing, one -> Names.isNamespace(one.getNamespace()));
    var groups = Multimaps.asMap(Multimaps.index(fixable, GrantSuggestions::grantKey)).values();
    return groups.isEmpty()
        ? null
        : groups.stream().map(group -> grant(group, latest)).collect(joining("---\n"));
  }

  private static List<Object> grantKey(Permission one) {
    return List.of(
        one.getNamespace(), one.getFrom().getGroup(), one.getFrom().getNamespace(), one.getTo());
  }

  private String grant(List<Permission> permissions, State latest) {
    return visible.test(permissions.get(0).getNamespace())
        ? GrantManifest.giving(permissions, id -> latest.object(id) != null)
        : GrantManifest.givingUnseen(permissions);
  }
}
