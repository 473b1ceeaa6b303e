package dev.grantline.scan.internal;

import dev.grantline.gate.check.Assessment;
import dev.grantline.gate.internal.TemplatePreview;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out what applying GrantTemplates to a live cluster would do. It sends nothing but lists.
 */
public final class TemplatePlan {
  private TemplatePlan() {}

  /** Throws unless every kind that bears on the answer can be listed. */
  public static List<TemplatePreview> of(
      Cluster cluster, List<ObjectState> templates, Predicate<String> bindable)
      throws InterruptedException {
    Map<ObjectId, ObjectState> objects = new HashMap<>();
    try (Api api = cluster.connect()) {
      Discovery.of(api).require(Kind.ESSENTIAL);
      List<Kind> kinds = new ArrayList<>(Kind.ESSENTIAL);
      kinds.addAll(List.of(Kind.RENDER_ARTIFACT, Kind.NAMESPACE));
      if (Discovery.servesTemplates(api)) {
        kinds.add(Kind.GRANT_TEMPLATE);
      }
      list(api, kinds, objects);
      if (Stream.concat(templates.stream(), objects.values().stream())
          .anyMatch(TemplatePlan::bindsRoles)) {
        list(api, List.of(Kind.ROLE_BINDING), objects);
      }
    }
    return templates.stream()
        .map(template -> Assessment.ofTemplate(objects, template, bindable))
        .toList();
  }

  private static boolean bindsRoles(ObjectState object) {
    return object.getSpec() instanceof TemplateSpec template
        && !template.getRoleBindings().isEmpty();
  }

  private static void list(Api api, List<Kind> kinds, Map<ObjectId, ObjectState> objects)
      throws InterruptedException {
    for (Kind kind : kinds) {
      api.list(
          Api.path(kind),
          FieldAllowList.of(kind, Set.of()),
          json -> objects.put(Normaliser.idOf(kind, json), Normaliser.PLAIN.normalise(kind, json)));
    }
  }
}
