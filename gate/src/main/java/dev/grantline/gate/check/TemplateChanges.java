package dev.grantline.gate.check;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.grantline.gate.internal.TemplatePreview;
import dev.grantline.gate.internal.TemplateStep;
import dev.grantline.gate.internal.TemplateStep.Action;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Row;
import dev.grantline.rules.Tally;
import dev.grantline.rules.TemplateFlaws;
import dev.grantline.rules.TemplateStatus;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.View;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.RoleBindingSpec;
import dev.grantline.schemas.internal.DropLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares what a cluster's GrantTemplates generate before and after a change. */
record TemplateChanges(
    GrantTemplateExpander.Expansion before, GrantTemplateExpander.Expansion after) {
  /**
   * For each valid template that the change edits or adds, and for each hold that it brings about.
   */
  List<Finding> findings(String cluster) {
    List<Finding> findings = new ArrayList<>();
    for (ObjectState template : after.state().all(Kind.GRANT_TEMPLATE)) {
      if (TemplateFlaws.first(template).isPresent() || !after.state().isInAFile(template.getId())) {
        continue;
      }
      ObjectId id = template.getId();
      ObjectState old = before.state().object(id);
      TemplatePreview preview = preview(template);
      boolean edited = old == null || !Objects.equals(old.getSpec(), template.getSpec());
      List<Row> rows =
          preview.steps().stream()
              .map(step -> new Row(id, step.object(), step.action().toString()))
              .toList();
      Place place = after.state().place(id);
      if (edited && preview.held()) {
        String message =
            "%s would be held back. %s. It comes to %s:"
                .formatted(Names.describe(id), preview.ready().getMessage(), preview.summary());
        findings.add(Finding.of(FindingType.TEMPLATE_HELD, cluster, place, message).withRows(rows));
      } else if (!edited && old != null && mayEndAnUnseenHold(old, template)) {
        String message =
            "%s has a new confirmation or limit. If an earlier edit is being held, that now takes effect and drops its tenants. Use --live to see which."
                .formatted(Names.describe(id));
        findings.add(Finding.of(FindingType.TEMPLATE_HELD, cluster, place, message));
      } else if (edited && !rows.isEmpty()) {
        String message = "%s comes to %s:".formatted(Names.describe(id), preview.summary());
        findings.add(
            Finding.of(FindingType.TEMPLATE_CHANGED, cluster, place, message).withRows(rows));
      }
    }
    return findings;
  }

  /** Files do not say what is being held. Only a live template, which has a uid, does. */
  private static boolean mayEndAnUnseenHold(ObjectState old, ObjectState edited) {
    String confirmed = edited.getLabels().get(DropLimit.CONFIRMED_LABEL);
    return old.getUid().isEmpty()
        && DropLimit.of(old).isPresent()
        && (!DropLimit.of(old).equals(DropLimit.of(edited))
            || (confirmed != null
                && !confirmed.equals(old.getLabels().get(DropLimit.CONFIRMED_LABEL))));
  }

  TemplatePreview preview(ObjectState template) {
    ObjectId id = template.getId();
    List<TemplateStep> steps = new ArrayList<>();
    Set<ObjectId> was = tenants(before, id);
    Set<ObjectId> is = tenants(after, id);
    Sets.difference(is, was)
        .forEach(tenant -> steps.add(new TemplateStep(Action.GAIN, tenant, "becomes a tenant")));
    Sets.difference(was, is)
        .forEach(
            tenant -> steps.add(new TemplateStep(Action.LOSE, tenant, "is no longer a tenant")));
    addWrites(id, steps);
    List<Tally> tallies = new ArrayList<>();
    verdicts(after, id)
        .forEach(
            (tenancy, verdict) -> {
              tallies.addAll(verdict.tallies());
              addHolds(tenancy, verdict, steps);
            });
    List<Condition> conditions = conditions(template, tallies);
    return new TemplatePreview(
        id,
        steps.stream()
            .distinct()
            .sorted(
                Comparator.comparing(TemplateStep::action)
                    .thenComparing(TemplateStep::object, Row.BY_NAME))
            .toList(),
        conditions.get(0),
        conditions.get(1).getStatus());
  }

  private void addWrites(ObjectId template, List<TemplateStep> steps) {
    Map<ObjectId, ObjectState> old = generated(before, template);
    Map<ObjectId, ObjectState> now = generated(after, template);
    for (ObjectId id : Sets.union(old.keySet(), now.keySet())) {
      ObjectState was = old.get(id);
      ObjectState is = now.get(id);
      if (!Objects.equals(was, is)) {
        ObjectState either = requireNonNullElse(is, was);
        String role =
            either.getSpec() instanceof RoleBindingSpec binding
                ? ", as " + binding.getClusterRole()
                : "";
        steps.add(
            new TemplateStep(
                was == null ? Action.CREATE : is == null ? Action.DELETE : Action.UPDATE,
                id,
                "for " + Tenancy.of(either).orElseThrow().tenant() + role));
      }
    }
  }

  private static void addHolds(Tenancy tenancy, Verdict verdict, List<TemplateStep> steps) {
    for (Tally tally : verdict.tallies()) {
      if (tally.of() == Tally.Of.DROPPED) {
        steps.add(
            new TemplateStep(
                Action.HOLD, tenancy.namespaceId(), "stays a tenant until the edit is confirmed"));
      } else if (tally.of() == Tally.Of.REPLACED || tally.of() == Tally.Of.HOLDING) {
        steps.add(
            new TemplateStep(
                Action.HOLD, requireNonNull(tally.about()), "stays until its replacement exists"));
      }
    }
  }

  private List<Condition> conditions(ObjectState template, List<Tally> tallies) {
    ListMultimap<Tally, Tally> counted = Multimaps.index(tallies, Tally::counter);
    View namespaces =
        new View() {
          @Override
          public @Nullable ObjectState object(ObjectId id) {
            return after.namespaces().get(id.getName());
          }

          @Override
          public boolean covers(Permission permission) {
            return after.state().covers(permission);
          }
        };
    Verdict verdict =
        TemplateStatus.judge(
            template,
            namespaces,
            counter -> counted.get(counter).size(),
            counter ->
                counted.get(counter).stream()
                    .map(each -> requireNonNull(each.about()))
                    .min(Row.BY_NAME)
                    .orElseThrow());
    return ((DesiredStatus) verdict.desired().get(0)).getConditions();
  }

  private static Map<Tenancy, Verdict> verdicts(
      GrantTemplateExpander.Expansion version, ObjectId template) {
    return Maps.filterKeys(version.verdicts(), tenancy -> tenancy.templateId().equals(template));
  }

  private static Set<ObjectId> tenants(GrantTemplateExpander.Expansion version, ObjectId template) {
    Tally tenant = new Tally(Tally.Of.TENANTS, template);
    return Maps.filterValues(
            verdicts(version, template), verdict -> verdict.tallies().contains(tenant))
        .keySet()
        .stream()
        .map(Tenancy::namespaceId)
        .collect(toSet());
  }

  private static Map<ObjectId, ObjectState> generated(
      GrantTemplateExpander.Expansion version, ObjectId template) {
    return Maps.uniqueIndex(
        Stream.of(Kind.REFERENCE_GRANT, Kind.ROLE_BINDING)
            .flatMap(kind -> version.state().all(kind).stream())
            .filter(
                object ->
                    Tenancy.of(object)
                        .filter(owner -> owner.templateId().equals(template))
                        .isPresent())
            .iterator(),
        ObjectState::getId);
  }
}
