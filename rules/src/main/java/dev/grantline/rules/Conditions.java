package dev.grantline.rules;

import com.google.common.base.Ascii;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RegistrySpec;
import dev.grantline.schemas.internal.DropLimit;
import java.util.Set;

/**
 * Every condition that Grantline writes. SolAr's controllers rewrite on any difference, so the
 * texts of the first three types are a wire format.
 */
public final class Conditions {
  public static final String COMPONENT_VERSION_RESOLVED = "ComponentVersionResolved";
  public static final String REGISTRY_RESOLVED = "RegistryResolved";
  public static final String RELEASES_RENDERED = "ReleasesRendered";
  public static final String TARGET_RESOLVED = "TargetResolved";
  public static final String TARGETS_MATCHED = "TargetsMatched";
  public static final String READY = "Ready";
  public static final String HELD = "Held";

  private static final Set<String> RENDERERS_FINDINGS =
      Set.of("RegistryBindingConflict", "MissingRegistryBinding", "ReleaseFailed");

  private static final int LONGEST_FLAW = 2_000;

  private Conditions() {}

  /**
   * Whether a desired condition may replace the present one of its type. {@code ReleasesRendered}
   * is shared with SolAr's renderer, so the failures that only the renderer can see are left in
   * place.
   */
  public static boolean mayReplace(Condition desired, String presentReason) {
    if (!desired.getType().equals(RELEASES_RENDERED)) {
      return true;
    }
    if (Reason.PENDING.is(desired.getReason())) {
      return Reason.NO_RELEASE_BINDINGS.is(presentReason)
          || Reason.MISSING_DEPENDENCIES.is(presentReason);
    }
    return !RENDERERS_FINDINGS.contains(presentReason);
  }

  static Condition componentVersion(Resolution resolution) {
    ObjectId version = resolution.link().to();
    return resolution.permitted()
        ? foundOrNot(COMPONENT_VERSION_RESOLVED, resolution)
        : Reason.NOT_GRANTED.in(
            COMPONENT_VERSION_RESOLVED,
            "no ReferenceGrant permits access to ComponentVersion in namespace "
                + version.getNamespace());
  }

  static Condition registry(Resolution resolution) {
    ObjectState registry = resolution.found();
    if (registry != null
        && !(registry.getSpec() instanceof RegistrySpec spec && spec.getHasSolarSecretRef())) {
      return Reason.MISSING_SOLAR_SECRET_REF.in(
          REGISTRY_RESOLVED, "Registry does not have SolarSecretRef set, required for rendering");
    }
    return resolved(REGISTRY_RESOLVED, resolution);
  }

  static Condition target(Resolution resolution) {
    return resolved(TARGET_RESOLVED, resolution);
  }

  static Condition releasesRendered(long visibleBindings, long brokenBindings) {
    if (visibleBindings == 0) {
      return Reason.NO_RELEASE_BINDINGS.in(
          RELEASES_RENDERED, "No ReleaseBindings found for this target");
    }
    return brokenBindings > 0
        ? Reason.MISSING_DEPENDENCIES.in(
            RELEASES_RENDERED, "One or more bound Releases or ComponentVersions not found")
        : Reason.PENDING.in(RELEASES_RENDERED, "Waiting for release RenderTasks to complete");
  }

  static Condition targetsMatched(long matches) {
    return Reason.MATCHED.in(TARGETS_MATCHED, "Targets matched: " + matches);
  }

  static Condition invalidSelector(String flaw) {
    return Reason.INVALID_SELECTOR.in(TARGETS_MATCHED, "targetSelector is invalid: " + flaw);
  }

  static Condition invalidTemplate(String flaw) {
    return Reason.INVALID.in(
        READY,
        "The template changes nothing until this is mended: "
            + Ascii.truncate(flaw, LONGEST_FLAW, "..."));
  }

  static Condition notConsenting(String namespace) {
    return Reason.NAMESPACE_NOT_CONSENTING.in(
        READY,
        "No grant is generated in namespace %s until it carries the label %s=true"
            .formatted(namespace, Names.CONSENT));
  }

  static Condition conflict(ObjectId first, long count) {
    return Reason.CONFLICT.in(
        READY,
        "%s exists and is not this template's, so it is left alone%s"
            .formatted(
                Names.describe(first), count == 1 ? "" : " (" + (count - 1) + " more like it)"));
  }

  static Condition generated(boolean written) {
    return written
        ? Reason.GENERATED.in(READY, "Every object is as the template says")
        : Reason.PENDING.in(
            READY,
            "Waiting for the sink, which needs --write all, and --bind-role for each ClusterRole. It logs any write that the server refuses");
  }

  static Condition nothingHeld() {
    return Reason.NOTHING_HELD.in(HELD, "No edit is being held back");
  }

  static Condition tooManyDropped(ObjectState template, long dropped) {
    return Reason.TOO_MANY_TENANTS_DROPPED.in(
        HELD,
        true,
        "Holding the earlier choice of tenants, because this one would drop %s, and maxTenantsDropped is %s. Correct spec.tenants, or confirm with: kubectl annotate granttemplate %s --overwrite %s=%d"
            .formatted(
                tenants(dropped),
                DropLimit.of(template).orElse(""),
                template.getId().getName(),
                DropLimit.ANNOTATION,
                template.getGeneration()));
  }

  static Condition awaitingReplacement(ObjectId example, long tenants) {
    return Reason.AWAITING_REPLACEMENT.in(
        HELD,
        true,
        "Holding the old objects of %s, such as %s, until their replacements exist. Remove the obstacle, or correct the template"
            .formatted(tenants(tenants), Names.describe(example)));
  }

  private static String tenants(long count) {
    return count + (count == 1 ? " tenant" : " tenants");
  }

  private static Condition resolved(String type, Resolution resolution) {
    ObjectId to = resolution.link().to();
    return resolution.permitted()
        ? foundOrNot(type, resolution)
        : Reason.NOT_GRANTED.in(
            type,
            "No ReferenceGrant allows access to "
                + to.getKind()
                + " "
                + to.getName()
                + " in namespace "
                + to.getNamespace());
  }

  private static Condition foundOrNot(String type, Resolution resolution) {
    ObjectId to = resolution.link().to();
    return resolution.found() == null
        ? Reason.NOT_FOUND.in(type, to.getKind() + " not found: " + to.getName())
        : Reason.RESOLVED.in(type, to.getKind() + " resolved: " + to.getName());
  }
}
