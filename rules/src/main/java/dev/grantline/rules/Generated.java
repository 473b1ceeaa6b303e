package dev.grantline.rules;

import com.google.common.collect.Sets;
import dev.grantline.rules.internal.GrantEntries;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;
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
