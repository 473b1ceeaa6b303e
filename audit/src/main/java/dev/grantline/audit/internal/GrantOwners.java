package dev.grantline.audit.internal;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import java.util.Map;
import java.util.Optional;

/** Says where to change a grant that a template, a GitOps tool or a controller writes. */
public final class GrantOwners {
  private static final String ARGO_LABEL = "argocd.argoproj.io/instance";
  public static final String ARGO_TRACKING_ID = "argocd.argoproj.io/tracking-id";
  private static final String FLUX_KUSTOMIZE = "kustomize.toolkit.fluxcd.io/";
  private static final String FLUX_HELM = "helm.toolkit.fluxcd.io/";

  private GrantOwners() {}

  /**
   * Empty if the grant shows no owner. Labels and field managers are hints, which any writer can
   * set.
   *
   * @param seesTemplates whether the caller may learn a template's name
   */
  public static Optional<String> whereToChange(ObjectState grant, boolean seesTemplates) {
    return owner(grant, seesTemplates)
        .map(
            owner ->
                "%s is managed by %s. Make the change there, or it may be undone or outlive its source."
                    .formatted(Names.describe(grant.getId()), owner));
  }

  private static Optional<String> owner(ObjectState grant, boolean seesTemplates) {
    Map<String, String> labels = grant.getLabels();
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    return Tenancy.of(grant)
        .map(tenancy -> seesTemplates ? "GrantTemplate " + tenancy.template() : "a GrantTemplate")
        .or(() -> flux(labels, FLUX_HELM, "HelmRelease"))
        .or(() -> flux(labels, FLUX_KUSTOMIZE, "Kustomization"))
        .or(() -> argo(labels, spec))
        .or(() -> byFieldManager(spec.getFieldManager()))
        .or(
            () ->
                Optional.ofNullable(grant.getController())
                    .map(owner -> owner.getKind() + " " + owner.getName()))
        .or(() -> Optional.ofNullable(labels.get(Names.MANAGED_BY)));
  }

  private static Optional<String> flux(Map<String, String> labels, String prefix, String kind) {
    return Optional.ofNullable(labels.get(prefix + "name"))
        .map(name -> labels.getOrDefault(prefix + "namespace", "") + "/" + name)
        .map(name -> "the source of Flux's " + kind + " " + name);
  }

  /** A tracking id starts with the Application's name and a colon. */
  private static Optional<String> argo(Map<String, String> labels, GrantSpec spec) {
    boolean wroteIt = spec.getFieldManager().startsWith("argocd");
    return Optional.ofNullable(spec.getAnnotations().get(ARGO_TRACKING_ID))
        .map(id -> id.replaceFirst("(?s):.*", ""))
        .or(() -> Optional.ofNullable(labels.get(ARGO_LABEL)))
        .or(() -> Optional.ofNullable(wroteIt ? labels.get("app.kubernetes.io/instance") : null))
        .map(name -> "the source of Argo CD's Application " + name)
        .or(() -> Optional.ofNullable(wroteIt ? "Argo CD" : null));
  }

  private static Optional<String> byFieldManager(String manager) {
    return Optional.ofNullable(
        switch (manager) {
          case "kustomize-controller", "helm-controller" -> "Flux";
          case "helm" -> "Helm";
          default -> null;
        });
  }
}
