package dev.grantline.gate.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.rules.Generated;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.rules.Templates;
import dev.grantline.rules.Tenancies;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.internal.HeldSelection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.avro.TemplateSpec;
import dev.grantline.schemas.internal.DropLimit;
import dev.grantline.schemas.internal.ObjectCopy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Generates the objects of one cluster's GrantTemplates as the sink would: first for the base, then
 * for the proposed version. The latter thus starts with the base's objects, which a deleted or
 * invalid template leaves in place, and which an edit may hold.
 */
final class GrantTemplateExpander {
  /**
   * What the templates have come to in one version.
   *
   * @param verdicts the last on each pair of a template and a namespace
   */
  record Expansion(
      ClusterState state, Map<Tenancy, Verdict> verdicts, ClusterNamespaces namespaces) {}

  private static final Verdict NO_VERDICT = new Verdict(null, List.of(), List.of());

  private static final String ASSUMED_TO_CONSENT =
      " generates grants in %s, which has no manifest here and was assumed to consent; add its Namespace, or use --live";
  private static final String ASSUMED_NO_TENANT =
      " chooses by label, but namespaces such as %s have no manifest here and were taken for no tenants; add their Namespaces, or use --live";

  private final Map<ObjectId, ObjectState> objects;
  private final ClusterNamespaces namespaces;
  private final Map<String, ObjectState> templatesSeen = new HashMap<>();
  private final Map<Tenancy, Verdict> verdicts = new HashMap<>();
  private final List<NotCovered> assumptions = new ArrayList<>();
  private final Predicate<String> bindable;

  /**
   * Starts from what a cluster holds.
   *
   * @param objects is kept up to date
   * @param bindable whether the sink may bind a ClusterRole
   */
  GrantTemplateExpander(Map<ObjectId, ObjectState> objects, Predicate<String> bindable) {
    this.objects = objects;
    this.bindable = bindable;
    this.namespaces = new ClusterNamespaces(objects);
    for (ObjectState template : templates()) {
      // The cluster does not say which choice of tenants is in force, but its objects show it.
      List<String> served =
          objects.values().stream()
              .flatMap(object -> Tenancy.of(object).stream())
              .filter(tenancy -> tenancy.templateId().equals(template.getId()))
              .map(Tenancy::tenant)
              .distinct()
              .toList();
      TemplateSpec chosen = new TemplateSpec(served, null, List.of(), List.of(), false, null);
      keep(
          HeldSelection.afterEdit(
              ObjectCopy.with(template, Map.of(), chosen), template, namespaces.all()));
    }
  }

  /** The cluster as it is, whatever the sink has yet to write. */
  Expansion observe() {
    tenancies().forEach(this::judge);
    return expansion(Map.of());
  }

  /**
   * Generates and removes objects for a version whose files have just been applied.
   *
   * @param declared the labels that the version's files give each namespace
   * @param places of the version's objects. A generated object gets that of its template
   */
  Expansion apply(Map<String, Map<String, String>> declared, Map<ObjectId, Place> places) {
    List<ObjectState> valid =
        templates().stream().filter(template -> TemplateFlaws.first(template).isEmpty()).toList();
    namespaces.apply(declared, places.keySet(), valid.stream().map(Templates::spec).toList());
    templates().forEach(this::edit);
    assumptions.clear();
    valid.forEach(template -> noteAssumptions(template, places.get(template.getId())));
    tenancies()
        .forEach(
            (tenancy, generated) -> {
              while (write(judge(tenancy, generated), generated)) {
                // The rules remove an old object only once its replacement exists, which takes a
                // round.
              }
              if (places.containsKey(tenancy.templateId())) {
                generated.forEach(id -> places.putIfAbsent(id, places.get(tenancy.templateId())));
              }
            });
    return expansion(places);
  }

  /** What had to be assumed about namespaces in the last call of {@link #apply}. */
  List<NotCovered> notCovered() {
    return assumptions;
  }

  private Expansion expansion(Map<ObjectId, Place> places) {
    return new Expansion(
        new ClusterState(new HashMap<>(objects), places), Map.copyOf(verdicts), namespaces);
  }

  private List<ObjectState> templates() {
    return objects.values().stream()
        .filter(object -> Kind.GRANT_TEMPLATE.is(object.getId()))
        .toList();
  }

  /** A file has no generation. Without a cluster to count on from, a new confirmation names it. */
  private void edit(ObjectState written) {
    ObjectState before = templatesSeen.get(written.getId().getName());
    if (before == null || before.equals(written)) {
      keep(written);
      return;
    }
    String confirmed = written.getLabels().getOrDefault(DropLimit.CONFIRMED_LABEL, "");
    boolean sameSpec =
        Objects.equals(before.getSpec(), written.getSpec())
            && DropLimit.of(before).equals(DropLimit.of(written));
    long generation =
        before.getUid().isEmpty()
                && !confirmed.equals(before.getLabels().get(DropLimit.CONFIRMED_LABEL))
            ? requireNonNullElse(Longs.tryParse(confirmed), before.getGeneration() + 1)
            : before.getGeneration() + (sameSpec ? 0 : 1);
    ObjectState stored =
        new ObjectState(
            written.getId(),
            before.getUid(),
            generation,
            "",
            null,
            written.getLabels(),
            null,
            false,
            List.of(),
            written.getSpec());
    keep(HeldSelection.afterEdit(before, stored, namespaces.all()));
  }

  private void keep(ObjectState template) {
    templatesSeen.put(template.getId().getName(), template);
    objects.put(template.getId(), template);
  }

  /** Each pair that may have objects, with those that it has. */
  private SortedMap<Tenancy, Set<ObjectId>> tenancies() {
    SortedMap<Tenancy, Set<ObjectId>> tenancies = new TreeMap<>(Comparator.comparing(Tenancy::key));
    verdicts.keySet().forEach(tenancy -> tenancies.put(tenancy, new TreeSet<>()));
    for (ObjectState template : templates()) {
      for (String name : namespaces.names()) {
        tenancies.put(new Tenancy(template.getId().getName(), name), new TreeSet<>());
      }
    }
    for (ObjectState object : objects.values()) {
      Tenancy.of(object)
          .filter(owner -> namespaces.areAllKnown() || templatesSeen.containsKey(owner.template()))
          .filter(
              owner ->
                  Kind.REFERENCE_GRANT.is(object.getId()) || Kind.ROLE_BINDING.is(object.getId()))
          .map(owner -> tenancies.computeIfAbsent(owner, none -> new TreeSet<>()))
          .ifPresent(generated -> generated.add(object.getId()));
    }
    return tenancies;
  }

  @CanIgnoreReturnValue
  private Verdict judge(Tenancy tenancy, Set<ObjectId> generated) {
    Verdict verdict =
        verdicts.compute(
            tenancy,
            (same, previous) ->
                Tenancies.judge(
                    tenancy,
                    generated.stream().map(id -> requireNonNull(objects.get(id))).toList(),
                    id -> Kind.NAMESPACE.is(id) ? namespaces.get(id.getName()) : objects.get(id),
                    name ->
                        templatesSeen.containsKey(name)
                            && Templates.deletesObjects(templatesSeen.get(name)),
                    requireNonNullElse(previous, NO_VERDICT)));
    return requireNonNullElse(verdict, NO_VERDICT);
  }

  /** Returns whether there was anything to write. */
  private boolean write(Verdict verdict, Set<ObjectId> generated) {
    boolean wrote = false;
    for (Object desired : verdict.desired()) {
      if (desired instanceof DesiredRemoval removal) {
        objects.remove(removal.getId());
        wrote |= generated.remove(removal.getId());
      } else if (desired instanceof DesiredGenerated object
          && !(object.getSpec() instanceof RoleBindingSpec binding
              && !bindable.test(binding.getClusterRole()))) {
        ObjectId id = object.getId();
        ObjectState present = objects.get(id);
        if (present == null || !Generated.isAs(present, object)) {
          objects.put(id, ClusterState.simulated(id, "", object.getLabels(), object.getSpec()));
          generated.add(id);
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
