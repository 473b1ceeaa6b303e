package dev.grantline.rules;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.TemplateGrant;
import dev.grantline.schemas.avro.TemplateRoleBinding;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a valid GrantTemplate says: who its tenants are, and what each of them gets. */
public final class Templates {
  /** Starts the names of Kubernetes' own namespaces, which no template touches. */
  static final String RESERVED = "kube-";

  /**
   * One object for one tenant. Only a grant in a named namespace needs consent.
   *
   * @param shared whether its namespace is the same for every tenant
   */
  record Yield(DesiredGenerated object, boolean needsConsent, boolean shared) {}

  private Templates() {}

  public static TemplateSpec spec(ObjectState template) {
    return (TemplateSpec) requireNonNull(template.getSpec());
  }

  public static boolean deletesObjects(ObjectState template) {
    return spec(template).getDeletesObjects();
  }

  /** The namespaces that get grants whoever the tenant is. */
  public static List<String> sharedNamespaces(TemplateSpec spec) {
    return spec.getGrants().stream()
        .map(TemplateGrant::getNamespace)
        .filter(namespace -> !namespace.contains(Names.PLACEHOLDER))
        .distinct()
        .toList();
  }

  static boolean consents(@Nullable ObjectState namespace) {
    return namespace != null
        && !namespace.getTerminating()
        && "true".equals(namespace.getLabels().get(Names.CONSENT));
  }

  public static boolean chooses(TemplateSpec spec, ObjectState namespace) {
    String name = namespace.getId().getName();
    return !name.startsWith(RESERVED)
        && (spec.getNames().stream().anyMatch(pattern -> matches(pattern, name))
            || (spec.getSelector() != null
                && Selectors.matches(spec.getSelector(), namespace.getLabels())));
  }

  private static boolean matches(String pattern, String name) {
    return pattern.endsWith("*")
        ? name.startsWith(pattern.substring(0, pattern.length() - 1))
        : name.equals(pattern);
  }

  static List<Yield> yields(TemplateSpec spec, Tenancy tenancy, String namespaceUid) {
    String tenant = tenancy.tenant();
    Map<String, String> labels = tenancy.labels(namespaceUid);
    List<Yield> yields = new ArrayList<>();
    for (TemplateGrant grant : spec.getGrants()) {
      List<GrantFrom> from =
          grant.getFrom().stream()
              .map(
                  entry ->
                      new GrantFrom(
                          entry.getGroup(), entry.getKind(), fill(entry.getNamespace(), tenant)))
              .toList();
      DesiredGenerated object =
          new DesiredGenerated(
              Kind.REFERENCE_GRANT.id(
                  fill(grant.getNamespace(), tenant), fill(grant.getName(), tenant)),
              labels,
              new GrantSpec(from, grant.getTo(), "", Map.of()),
              null);
      yields.add(
          new Yield(
              object,
              !grant.getNamespace().equals(Names.PLACEHOLDER),
              !grant.getNamespace().contains(Names.PLACEHOLDER)));
    }
    for (TemplateRoleBinding binding : spec.getRoleBindings()) {
      DesiredGenerated object =
          new DesiredGenerated(
              Kind.ROLE_BINDING.id(tenant, fill(binding.getName(), tenant)),
              labels,
              new RoleBindingSpec(
                  binding.getClusterRole(), List.of(fill(binding.getGroup(), tenant)), false),
              null);
      yields.add(new Yield(object, false, false));
    }
    return yields;
  }

  static String fill(String text, String tenant) {
    return text.replace(Names.PLACEHOLDER, tenant);
  }
}
