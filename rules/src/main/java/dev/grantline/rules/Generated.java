package dev.grantline.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.grantline.rules.internal.GrantEntries;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compares a grant or RoleBinding with the one that a template yields. */
public final class Generated {
  private Generated() {}

  /** Whether an object is as desired. Labels and annotations that others added do not count. */
  public static boolean isAs(ObjectState object, DesiredGenerated desired) {
    boolean sameSpec =
        (object.getSpec() instanceof GrantSpec present
                && desired.getSpec() instanceof GrantSpec grant)
            ? present.getFrom().equals(grant.getFrom()) && present.getTo().equals(grant.getTo())
            : desired.getSpec().equals(object.getSpec());
    return sameSpec && object.getLabels().entrySet().containsAll(desired.getLabels().entrySet());
  }

  /** Whether an object may be edited into another. A RoleBinding's role cannot change. */
  public static boolean canBecome(ObjectState object, DesiredGenerated desired) {
    boolean otherRole =
        object.getSpec() instanceof RoleBindingSpec present
            && desired.getSpec() instanceof RoleBindingSpec binding
            && !present.getClusterRole().equals(binding.getClusterRole());
    return !otherRole
        && (Tenancy.of(object).equals(Tenancy.of(desired.getLabels()))
            || object.getUid().equals(desired.getReclaims()));
  }

  /** The same desired object, allowed to take back the unlabelled object that has a uid. */
  public static DesiredGenerated reclaiming(DesiredGenerated desired, @Nullable String uid) {
    return new DesiredGenerated(desired.getId(), desired.getLabels(), desired.getSpec(), uid);
  }

  /**
   * Whether writing {@code narrower} would only take access away from an object, and none that
   * {@code wanted} has too.
   */
  public static boolean onlyNarrows(
      DesiredGenerated narrower, ObjectState object, @Nullable DesiredGenerated wanted) {
    Set<List<Object>> left = allowedBy(narrower);
    return canBecome(object, narrower)
        && allowedBy(object).containsAll(left)
        && (wanted == null
            || left.containsAll(Sets.intersection(allowedBy(wanted), allowedBy(object))));
  }

  /**
   * Whether two grants share a from entry and a to entry, or two RoleBindings a role or a group.
   */
  static boolean resemble(@Nullable Object one, Object other) {
    if (one instanceof GrantSpec grant && other instanceof GrantSpec next) {
      return !Collections.disjoint(grant.getTo(), new HashSet<>(next.getTo()))
          && !Collections.disjoint(new HashSet<>(next.getFrom()), grant.getFrom());
    }
    return one instanceof RoleBindingSpec binding
        && other instanceof RoleBindingSpec next
        && (binding.getClusterRole().equals(next.getClusterRole())
            || !Collections.disjoint(binding.getGroups(), next.getGroups()));
  }

  /**
   * An object that is held, without the entries that none of its successors has. So a hold never
   * keeps what an edit takes away. A RoleBinding has a single entry, and stays as it is.
   */
  static DesiredGenerated narrowedTo(
      Collection<DesiredGenerated> successors, ObjectState object, Map<String, String> labels) {
    Object spec = requireNonNull(object.getSpec());
    if (spec instanceof GrantSpec grant) {
      Set<Object> entries = new HashSet<>();
      for (DesiredGenerated successor : successors) {
        entries.addAll(((GrantSpec) successor.getSpec()).getFrom());
        entries.addAll(((GrantSpec) successor.getSpec()).getTo());
      }
      spec =
          new GrantSpec(
              grant.getFrom().stream().filter(entries::contains).distinct().toList(),
              grant.getTo().stream().filter(entries::contains).distinct().toList(),
              "",
              Map.of());
    }
    return new DesiredGenerated(object.getId(), labels, spec, null);
  }

  static Set<List<Object>> allowedBy(ObjectState object) {
    return allowedBy(object.getId(), object.getSpec());
  }

  static Set<List<Object>> allowedBy(DesiredGenerated object) {
    return allowedBy(object.getId(), object.getSpec());
  }

  /**
   * A grant's permissions, or each group that a RoleBinding gives its role. The pairings are not
   * built, so asking whether a wide grant has one is cheap, and walking them is not.
   */
  private static Set<List<Object>> allowedBy(ObjectId id, @Nullable Object spec) {
    Set<String> namespace = Set.of(id.getNamespace());
    if (spec instanceof RoleBindingSpec binding) {
      return Sets.cartesianProduct(
          namespace, Set.of(binding.getClusterRole()), Set.copyOf(binding.getGroups()));
    }
    if (spec instanceof GrantSpec grant) {
      GrantEntries entries = GrantEntries.of(ApiFamily.SOLAR, grant);
      return Sets.cartesianProduct(namespace, entries.from(), entries.to());
    }
    return Set.of();
  }
}
