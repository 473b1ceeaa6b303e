package dev.grantline.gate.check;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.rules.Generated;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.rules.Templates;
import dev.grantline.rules.Tenancies;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Generates the grants of one cluster's GrantTemplates as the sink would: first for the base, then
 * for the proposed version. The latter thus starts with the base's grants, which a deleted or
 * invalid template leaves in place.
 */
final class GrantTemplateExpander {
  private static final String ASSUMED_TO_CONSENT =
      " generates grants in %s, which has no manifest here and was assumed to consent; add its Namespace, or use --live";
  private static final String ASSUMED_NO_TENANT =
      " chooses by label, but namespaces such as %s have no manifest here and were taken for no tenants; add their Namespaces, or use --live";

  private final Map<ObjectId, ObjectState> objects;
  private final ClusterNamespaces namespaces;
  private final Map<String, ObjectState> templatesSeen = new HashMap<>();
  private final List<NotCovered> assumptions = new ArrayList<>();

  /** {@code objects} is what the cluster holds, and is kept up to date. */
  GrantTemplateExpander(Map<ObjectId, ObjectState> objects) {
    this.objects = objects;
    this.namespaces = new ClusterNamespaces(objects);
  }

  /**
   * Generates and removes grants for a version whose files have just been applied.
   *
   * @param declared the labels that the version's files give each namespace
   * @param places of the version's objects. A generated grant gets that of its template
   */
  ClusterState apply(Map<String, Map<String, String>> declared, Map<ObjectId, Place> places) {
    List<ObjectState> valid = new ArrayList<>();
    for (ObjectState object : objects.values()) {
      if (Kind.GRANT_TEMPLATE.is(object.getId())) {
        templatesSeen.put(object.getId().getName(), object);
        if (TemplateFlaws.first(object).isEmpty()) {
          valid.add(object);
        }
      }
    }
    namespaces.apply(declared, places.keySet(), valid.stream().map(Templates::spec).toList());
    assumptions.clear();
    valid.forEach(template -> noteAssumptions(template, places.get(template.getId())));

    SortedMap<Tenancy, Set<ObjectId>> tenancies = new TreeMap<>(Comparator.comparing(Tenancy::key));
    for (ObjectState template : valid) {
      for (String name : namespaces.names()) {
        tenancies.put(new Tenancy(template.getId().getName(), name), new HashSet<>());
      }
    }
    for (ObjectState object : objects.values()) {
      Tenancy.of(object)
          .filter(owner -> namespaces.areAllKnown() || templatesSeen.containsKey(owner.template()))
          .filter(owner -> Kind.REFERENCE_GRANT.is(object.getId()))
          .map(owner -> tenancies.computeIfAbsent(owner, none -> new HashSet<>()))
          .ifPresent(grants -> grants.add(object.getId()));
    }
    tenancies.forEach(
        (tenancy, grants) -> {
          while (applyVerdict(tenancy, grants)) {
            // The rules remove an old grant only once its replacement exists, which takes a round.
          }
          if (places.containsKey(tenancy.templateId())) {
            grants.forEach(grant -> places.putIfAbsent(grant, places.get(tenancy.templateId())));
          }
        });
    return new ClusterState(new HashMap<>(objects), places);
  }

  /** What had to be assumed about namespaces in the last call of {@link #apply}. */
  List<NotCovered> notCovered() {
    return assumptions;
  }

  /** Returns whether there was anything to write. */
  private boolean applyVerdict(Tenancy tenancy, Set<ObjectId> grants) {
    Verdict verdict =
        Tenancies.judge(
            tenancy,
            grants.stream().map(id -> requireNonNull(objects.get(id))).toList(),
            id -> Kind.NAMESPACE.is(id) ? namespaces.get(id.getName()) : objects.get(id),
            name ->
                templatesSeen.containsKey(name)
                    && Templates.deletesObjects(templatesSeen.get(name)));
    boolean wrote = false;
    for (Object desired : verdict == null ? List.of() : verdict.desired()) {
      if (desired instanceof DesiredRemoval removal) {
        objects.remove(removal.getId());
        wrote |= grants.remove(removal.getId());
      } else if (desired instanceof DesiredGenerated grant
          && Kind.REFERENCE_GRANT.is(grant.getId())) {
        ObjectId id = grant.getId();
        ObjectState present = objects.get(id);
        if (present == null || !Generated.isAs(present, grant)) {
          objects.put(id, ClusterState.simulated(id, "", grant.getLabels(), grant.getSpec()));
          grants.add(id);
          wrote = true;
        }
      }
    }
    return wrote;
  }

  private void noteAssumptions(ObjectState template, @Nullable Place place) {
    TemplateSpec spec = Templates.spec(template);
    Consumer<String> note =
        cause -> assumptions.add(new NotCovered(place, Names.describe(template.getId()) + cause));
    List<String> shared = Templates.sharedNamespaces(spec);
    for (String name : Iterables.filter(shared, namespaces.assumed()::contains)) {
      note.accept(ASSUMED_TO_CONSENT.formatted(name));
    }
    namespaces.assumed().stream()
        .filter(name -> spec.getSelector() != null && !shared.contains(name))
        .filter(name -> !Templates.chooses(spec, requireNonNull(namespaces.get(name))))
        .findFirst()
        .ifPresent(name -> note.accept(ASSUMED_NO_TENANT.formatted(name)));
  }
}
