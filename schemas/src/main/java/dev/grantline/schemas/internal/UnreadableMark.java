package dev.grantline.schemas.internal;

import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.Selector;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An object that could not be understood. It keeps its identity and its references, so it can still
 * be refused, but it permits nothing, selects nothing and generates nothing.
 */
public final class UnreadableMark {
  /** Holds the reason. No API server stores a label key with a space, so none can forge it. */
  public static final String LABEL = "grantline.dev/not understood";

  private static final int REFERENCES_WITHOUT_CONTENT = 16;

  private UnreadableMark() {}

  /** The reason must not quote the object, whose fields may be secret. */
  public static ObjectState mark(ObjectState object, String reason) {
    Map<String, String> labels = new TreeMap<>(object.getLabels());
    labels.put(LABEL, reason);
    return ObjectCopy.with(object, labels, inert(object.getSpec(), reason));
  }

  /** Why the object could not be understood, if it could not. */
  public static Optional<String> reason(ObjectState object) {
    return Optional.ofNullable(object.getLabels().get(LABEL));
  }

  static ObjectState withoutContent(ObjectState object, String reason) {
    // A route can have thousands of references, which alone may be too large for a record.
    List<Reference> few =
        object.getReferences().stream().limit(REFERENCES_WITHOUT_CONTENT).toList();
    return ObjectCopy.with(object, Map.of(), few, inert(object.getSpec(), reason));
  }

  private static @Nullable Object inert(@Nullable Object spec, String reason) {
    if (spec instanceof GrantSpec grant) {
      return new GrantSpec(List.of(), List.of(), grant.getFieldManager(), Map.of());
    }
    if (spec instanceof ProfileSpec) {
      return new ProfileSpec(new Selector(List.of(), reason));
    }
    if (spec instanceof TemplateSpec) {
      return new TemplateSpec(List.of(), null, List.of(), List.of(), false, reason);
    }
    return spec instanceof RoleBindingSpec binding
        ? new RoleBindingSpec(binding.getClusterRole(), List.of(), true)
        : spec;
  }
}
