package dev.grantline.kube.internal;

import static dev.grantline.kube.internal.JsonProjection.SCALAR;
import static dev.grantline.kube.internal.JsonProjection.fields;
import static dev.grantline.kube.internal.JsonProjection.listOf;

import com.google.common.collect.Sets;
import dev.grantline.kube.internal.JsonProjection.Fields;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.DropLimit;
import dev.grantline.schemas.internal.Expiry;
import java.util.Set;

/**
 * The fields of each kind that are read from an API server. They are all that the normaliser looks
 * at, so an object normalises to the same state with or without the rest.
 */
public final class FieldAllowList {
  /** A condition. A field that holds a map or a list shows as an empty one. */
  public static final JsonProjection CONDITION = fields().andOthers();

  private static final Fields METADATA =
      fields(
              "namespace",
              "name",
              "uid",
              "generation",
              "resourceVersion",
              "creationTimestamp",
              "deletionTimestamp")
          .with("labels", fields().andOthers())
          .with(
              "ownerReferences", listOf(fields("apiVersion", "kind", "name", "uid", "controller")));

  private static final JsonProjection MANAGED_FIELDS =
      listOf(fields("manager", "time").with("fieldsV1", fields("f:spec")));
  private static final Fields FROM = fields("group", "kind", "namespace");
  private static final Fields TO = fields("group", "kind");

  // An unknown field makes a selector or a template malformed, so its name is kept.
  private static final JsonProjection SELECTOR =
      fields()
          .with("matchLabels", fields().andOthers())
          .with(
              "matchExpressions", listOf(fields("key", "operator").with("values", listOf(SCALAR))))
          .andOthers();
  private static final Fields TEMPLATE =
      fields()
          .with(
              "tenants",
              fields().with("names", listOf(SCALAR)).with("selector", SELECTOR).andOthers())
          .with(
              "grants",
              listOf(
                  fields()
                      .with("from", listOf(FROM.andOthers()))
                      .with("to", listOf(TO.andOthers()))
                      .andOthers()))
          .with("roleBindings", listOf(fields().andOthers()))
          .andOthers();

  private static final JsonProjection STATUS =
      fields().with("conditions", listOf(CONDITION)).andOthers();

  private FieldAllowList() {}

  /** What the log keeps, given the annotations of grants that an operator wants in it. */
  public static Fields of(Kind kind, Set<String> grantAnnotations) {
    return of(
        kind,
        fields(Sets.union(grantAnnotations, Set.of(Expiry.ANNOTATION)).toArray(String[]::new)));
  }

  /** What the log keeps, and the conditions and scalar fields of the status. */
  public static Fields withStatus(Kind kind) {
    return of(kind, Set.of()).with("status", STATUS);
  }

  /** For a reader that has not said what it needs: the same, and any annotation of a grant. */
  public static Fields widest(Kind kind) {
    return of(kind, fields().andOthers()).with("status", STATUS);
  }

  private static Fields of(Kind kind, JsonProjection grantAnnotations) {
    Fields object = fields().with("metadata", METADATA);
    Fields spec = ReferenceReader.projection(kind);
    if (ApiFamily.isGrant(kind)) {
      return object
          .with(
              "metadata",
              METADATA.with("annotations", grantAnnotations).with("managedFields", MANAGED_FIELDS))
          .with(
              "spec", spec.with("from", listOf(FROM)).with("to", listOf(TO.with("name", SCALAR))));
    }
    return switch (kind) {
      case PROFILE -> object.with("spec", spec.with("targetSelector", SELECTOR));
      case RELEASE -> object.with("spec", spec.with("uniqueName", SCALAR));
      case REGISTRY -> object.with("spec", spec.with("solarSecretRef", fields()));
      case GRANT_TEMPLATE ->
          object
              .with("metadata", METADATA.with("annotations", fields(DropLimit.ANNOTATION)))
              .with("spec", TEMPLATE);
      case ROLE_BINDING ->
          object
              .with("roleRef", fields("kind", "name"))
              .with("subjects", listOf(fields("kind", "name")));
      default -> object.with("spec", spec);
    };
  }
}
