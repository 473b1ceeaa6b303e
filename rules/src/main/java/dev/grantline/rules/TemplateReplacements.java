package dev.grantline.rules;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RoleBindingSpec;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a tenant's old objects stay because what replaces them does not exist yet,
 * whatever the obstacle is. {@link TemplateWriteOrder} keeps a permission that both versions give.
 * This keeps one that an edit moves to another namespace, and a role that it exchanges.
 *
 * <p>A missing object replaces an old one that it resembles, if one edit brought it and dropped the
 * old one. An object that was missing before holds nothing, so an edit that only removes is never
 * held. The previous verdict tells the two apart.
 */
final class TemplateReplacements {
  private final String tenant;
  private final Map<ObjectId, ObjectState> owned;
  private final Tenancies.Lookup view;
  private final Map<ObjectId, DesiredGenerated> yielded = new LinkedHashMap<>();
  private final Set<ObjectId> besideTheTenant = new HashSet<>();
  private final ListMultimap<ObjectId, DesiredGenerated> awaitedBy =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  /** Without a {@code previous} verdict, every object counts as having been missing before. */
  TemplateReplacements(
      String tenant,
      List<Templates.Yield> yields,
      Map<ObjectId, ObjectState> owned,
      Tenancies.Lookup view,
      @Nullable PreviousVerdict previous) {
    this.tenant = tenant;
    this.owned = owned;
    this.view = view;
    for (Templates.Yield each : yields) {
      yielded.putIfAbsent(each.object().getId(), each.object());
      if (!each.shared()) {
        besideTheTenant.add(each.object().getId());
      }
    }
    for (DesiredGenerated next : yielded.values()) {
      if (owned.isEmpty() || exists(next)) {
        continue;
      }
      for (ObjectState old : owned.values()) {
        boolean sameName = old.getId().equals(next.getId());
        if ((sameName
                || (previous != null
                    && previous.allowsReplacing(old.getId(), next.getId())
                    && succeeds(next, old)))
            && !tenantCanBlock(next, old)) {
          awaitedBy.put(old.getId(), next);
        }
      }
    }
  }

  /** What an old object waits for. */
  List<DesiredGenerated> awaitedBy(ObjectState old) {
    return awaitedBy.get(old.getId());
  }

  /**
   * A RoleBinding's role cannot be edited, and a tenant may be able to take its name. In both cases
   * a new role starts under another name, so that the old one can go.
   */
  Optional<DesiredGenerated> standInForNewRole(DesiredGenerated next) {
    boolean exchangesARole =
        next.getSpec() instanceof RoleBindingSpec binding
            && owned.values().stream()
                .anyMatch(
                    old ->
                        old.getSpec() instanceof RoleBindingSpec earlier
                            && !earlier.equals(binding)
                            && (old.getId().equals(next.getId()) || succeeds(next, old)));
    return exchangesARole && !exists(next) && !isTaken(TemplateWriteOrder.standIn(next).getId())
        ? Optional.of(TemplateWriteOrder.standIn(next))
        : Optional.empty();
  }

  private boolean exists(DesiredGenerated next) {
    ObjectState present = owned.get(next.getId());
    return (present != null && Generated.canBecome(present, next))
        || (Kind.ROLE_BINDING.is(next.getId())
            && owned.containsKey(TemplateWriteOrder.standIn(next).getId()));
  }

  /** Whether an object takes over something that an old one loses. */
  private boolean succeeds(DesiredGenerated next, ObjectState old) {
    DesiredGenerated edited = yielded.get(old.getId());
    if (!Generated.resemble(old.getSpec(), next.getSpec())) {
      return false;
    }
    if (edited == null || !(old.getSpec() instanceof GrantSpec)) {
      return edited == null;
    }
    DesiredGenerated shared = Generated.narrowedTo(List.of(next), old, Map.of());
    return !Generated.allowedBy(edited).containsAll(Generated.allowedBy(shared));
  }

  /**
   * Whether the tenant could keep its own access by standing in the way. It may decide what exists
   * in any namespace that is named after it, and whether that namespace consents.
   */
  private boolean tenantCanBlock(DesiredGenerated next, ObjectState old) {
    if (old.getSpec() instanceof GrantSpec grant) {
      return besideTheTenant.contains(next.getId())
          && !old.getId().getNamespace().equals(tenant)
          && grant.getFrom().stream().anyMatch(from -> from.getNamespace().contains(tenant));
    }
    return isTaken(TemplateWriteOrder.standIn(next).getId());
  }

  private boolean isTaken(ObjectId id) {
    return !owned.containsKey(id) && view.object(id) != null;
  }
}
