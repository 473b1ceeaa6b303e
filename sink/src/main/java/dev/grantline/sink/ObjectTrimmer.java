package dev.grantline.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.ReleaseSpec;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.internal.ObjectCopy;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Leaves out the labels and specs that the sink has no use for, since they can be of any size. */
final class ObjectTrimmer {
  private static final List<String> OWN_LABELS =
      List.of(
          Names.MANAGED_BY, Names.TEMPLATE, Names.TENANT, Names.TENANT_UID, UnreadableMark.LABEL);

  private ObjectTrimmer() {}

  /** Keeps enough to compare the object with its desired state. */
  static ObjectState forComparison(ObjectState object) {
    Object spec = object.getSpec();
    Object kept = spec instanceof ReleaseSpec ? spec : null;
    return ObjectCopy.with(
        object, ownLabels(object), spec != null && isGeneratedKind(spec) ? digest(spec) : kept);
  }

  /** Equals its object's spec after {@link #forComparison(ObjectState)}, if it did before. */
  static DesiredGenerated forComparison(DesiredGenerated desired) {
    return new DesiredGenerated(
        desired.getId(), desired.getLabels(), digest(desired.getSpec()), desired.getReclaims());
  }

  /** Keeps enough for the rules, which get permissions from {@link GrantedPermissions} instead. */
  static ObjectState forRules(ObjectState object) {
    if (Kind.TARGET.is(object.getId()) || object.getId().getNamespace().isEmpty()) {
      return object;
    }
    boolean handWritten = isGeneratedKind(object.getSpec()) && Tenancy.of(object).isEmpty();
    return ObjectCopy.with(object, ownLabels(object), handWritten ? null : object.getSpec());
  }

  private static boolean isGeneratedKind(@Nullable Object spec) {
    return spec instanceof GrantSpec || spec instanceof RoleBindingSpec;
  }

  /** A spec of the same type, with a hash in place of its lists. */
  private static Object digest(Object spec) {
    if (spec instanceof GrantSpec grant) {
      GrantFrom hash = new GrantFrom("", "", hash(List.of(grant.getFrom(), grant.getTo())));
      return new GrantSpec(List.of(hash), List.of(), "", Map.of());
    }
    return spec instanceof RoleBindingSpec roleBinding
        ? new RoleBindingSpec(
            roleBinding.getClusterRole(),
            List.of(hash(List.of(roleBinding))),
            roleBinding.getHasOtherSubjects())
        : spec;
  }

  /** Avro's records print as JSON, so different ones never print alike. */
  private static String hash(List<?> records) {
    return Hashes.hex(Hashes.of(records.toString().getBytes(UTF_8)));
  }

  private static Map<String, String> ownLabels(ObjectState object) {
    Map<String, String> labels = new TreeMap<>();
    for (String label : OWN_LABELS) {
      labels.compute(label, (same, none) -> object.getLabels().get(label));
    }
    return labels;
  }
}
