package dev.grantline.rules.internal;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.rules.Templates;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TemplateSpec;
import dev.grantline.schemas.internal.DropLimit;
import dev.grantline.schemas.internal.ObjectCopy;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Holds back an edit of a GrantTemplate's {@code tenants} that would drop more of them than its
 * {@link DropLimit} allows. The rest of the edit takes effect.
 *
 * <p>The choice of tenants that still holds is attached to the template as a label, which only the
 * rules see. So it lasts through later edits, and a replay of the log comes to the same.
 */
public final class HeldSelection {
  private static final String LABEL = "grantline.dev/held selection";

  /** Decoded once, and not for each tenant. Weak keys compare by identity. */
  private static final LoadingCache<ObjectState, Optional<TemplateSpec>> DECODED =
      CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(HeldSelection::decode));

  private HeldSelection() {}

  /** The earlier choice of tenants, if it is still in force. It yields no objects. */
  public static Optional<TemplateSpec> of(ObjectState template) {
    return DECODED.getUnchecked(template);
  }

  /**
   * The template as the rules must see it after an edit.
   *
   * @param before the last result for this template
   * @param namespaces all of the cluster's. They are read only if the choice of tenants changes
   */
  public static ObjectState afterEdit(
      ObjectState before, ObjectState after, Iterable<ObjectState> namespaces) {
    TemplateSpec accepted =
        of(before)
            .orElse(
                TemplateFlaws.first(before).isEmpty() ? selectionOf(Templates.spec(before)) : null);
    if (accepted == null) {
      return after;
    }
    // An invalid template changes nothing, so the next valid one is measured against the last.
    boolean holds =
        TemplateFlaws.first(after).isPresent()
            ? DropLimit.of(before).or(() -> DropLimit.of(after)).isPresent()
                || of(before).isPresent()
            : dropsTooMany(accepted, after, namespaces);
    if (!holds) {
      return after;
    }
    Map<String, String> labels = new TreeMap<>(after.getLabels());
    byte[] encoded = Codec.OBJECT.encode(ObjectCopy.with(after, Map.of(), accepted));
    labels.put(LABEL, Base64.getEncoder().encodeToString(encoded));
    return ObjectCopy.with(after, labels, after.getSpec());
  }

  private static boolean dropsTooMany(
      TemplateSpec accepted, ObjectState template, Iterable<ObjectState> namespaces) {
    String limit = DropLimit.of(template).orElse(null);
    TemplateSpec edited = Templates.spec(template);
    if (limit == null || DropLimit.isConfirmed(template) || accepted.equals(selectionOf(edited))) {
      return false;
    }
    long tenants = 0;
    long dropped = 0;
    for (ObjectState namespace : namespaces) {
      if (!namespace.getTerminating() && Templates.chooses(accepted, namespace)) {
        tenants++;
        dropped += Templates.chooses(edited, namespace) ? 0 : 1;
      }
    }
    return DropLimit.isExceeded(limit, dropped, tenants);
  }

  private static TemplateSpec selectionOf(TemplateSpec spec) {
    return new TemplateSpec(spec.getNames(), spec.getSelector(), List.of(), List.of(), false, null);
  }

  private static Optional<TemplateSpec> decode(ObjectState template) {
    return Optional.ofNullable(template.getLabels().get(LABEL))
        .map(encoded -> Templates.spec(Codec.OBJECT.decode(Base64.getDecoder().decode(encoded))));
  }
}
