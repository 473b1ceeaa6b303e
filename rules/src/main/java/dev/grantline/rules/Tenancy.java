package dev.grantline.rules;

import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A pair of a GrantTemplate and a tenant's namespace. Neither object need exist. */
public record Tenancy(String template, String tenant) {
  /** The pair that an object was generated for. Its labels say so, since it can outlive both. */
  public static Optional<Tenancy> of(ObjectState object) {
    // Templates generate no other family's objects, whatever labels a tenant puts on those.
    boolean foreign =
        ApiFamily.ofGroup(object.getId().getGroup())
            .filter(family -> family != ApiFamily.SOLAR)
            .isPresent();
    return foreign ? Optional.empty() : of(object.getLabels());
  }

  public static Optional<Tenancy> of(Map<String, String> labels) {
    String template = labels.getOrDefault(Names.TEMPLATE, "");
    String tenant = labels.getOrDefault(Names.TENANT, "");
    return template.isEmpty() || tenant.isEmpty()
        ? Optional.empty()
        : Optional.of(new Tenancy(template, tenant));
  }

  public boolean owns(ObjectState object) {
    return of(object).filter(this::equals).isPresent();
  }

  public ObjectId templateId() {
    return Kind.GRANT_TEMPLATE.id("", template);
  }

  public ObjectId namespaceId() {
    return Kind.NAMESPACE.id("", tenant);
  }

  public String key() {
    return Keys.of(templateId()) + Keys.of(namespaceId());
  }

  /** Sorted, so that equal objects encode to equal bytes. */
  Map<String, String> labels(String namespaceUid) {
    return new TreeMap<>(
        Map.of(
            Names.MANAGED_BY, Names.GRANTLINE,
            Names.TEMPLATE, template,
            Names.TENANT, tenant,
            Names.TENANT_UID, namespaceUid));
  }
}
