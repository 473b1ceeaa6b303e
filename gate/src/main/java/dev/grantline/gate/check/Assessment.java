package dev.grantline.gate.check;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.grantline.gate.check.ClusterAssignment.ClusterSources;
import dev.grantline.gate.internal.ClaimPolicy;
import dev.grantline.gate.internal.TemplatePreview;
import dev.grantline.gate.internal.TemplateStep;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.source.Reading;
import dev.grantline.gate.source.Settings;
import dev.grantline.kube.manifest.Admission;
import dev.grantline.kube.manifest.Flaw;
import dev.grantline.rules.Link;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Turns the manifests that were read into a report, cluster by cluster. A single revision is judged
 * against an empty base.
 */
public final class Assessment {
  /**
   * What the flags, the settings and the log say about the clusters.
   *
   * @param home the cluster of sources that name none
   * @param only the clusters to check; empty for all
   * @param spelling the one that a cluster keeps, by its name
   */
  public record Fleet(
      @Nullable String home,
      Set<String> only,
      Function<String, Optional<Spelling>> spelling,
      @Nullable Inventory inventory,
      Set<ApiFamily> families) {
    /** For SolAr's objects. */
    public Fleet(
        @Nullable String home,
        Set<String> only,
        Function<String, Optional<Spelling>> spelling,
        @Nullable Inventory inventory) {
      this(home, only, spelling, inventory, ApiFamily.DEFAULT);
    }
  }

  private final Fleet fleet;
  private final FieldLines lines;
  private final boolean linting;
  private final List<Finding> findings = new ArrayList<>();
  private final List<NotCovered> notCovered = new ArrayList<>();
  private int checked;

  private Assessment(Fleet fleet, FieldLines lines, boolean linting) {
    this.fleet = fleet;
    this.lines = lines;
    this.linting = linting;
  }

  public static Report ofChange(
      Report.Sides sides,
      List<Reading> base,
      List<Reading> proposed,
      List<NotCovered> unread,
      Fleet fleet,
      FieldLines lines) {
    return new Assessment(fleet, lines, false).report(sides, base, proposed, unread);
  }

  public static Report ofRevision(
      List<Reading> readings, List<NotCovered> unread, Fleet fleet, FieldLines lines) {
    return new Assessment(fleet, lines, true).report(null, List.of(), readings, unread);
  }

  /**
   * What lint would say of the grants in a cluster. Each finding's place is its grant, as
   * NAMESPACE/NAME.
   *
   * @param grantSpecs the spec of each grant, as the server has it
   * @param references is given every cross-namespace reference by name, and every match that a
   *     Profile may see
   */
  public static List<Finding> ofLiveCluster(
      String cluster,
      Map<ObjectId, ObjectState> objects,
      Map<ObjectId, JsonNode> grantSpecs,
      Consumer<Link> references) {
    Map<ObjectId, Place> places =
        Maps.asMap(grantSpecs.keySet(), id -> new Place(id.getNamespace() + "/" + id.getName(), 0));
    ClusterState state = new ClusterState(objects, places);
    state.references().stream().filter(Link::crosses).forEach(references);
    ProfileMatchChanges matches = ProfileMatchChanges.within(state);
    for (ObjectState profile : state.all(Kind.PROFILE)) {
      matches.reached(profile, false).stream()
          .map(row -> Link.between(row.from(), row.to()))
          .filter(Link::crosses)
          .forEach(references);
    }
    List<Finding> findings = new ArrayList<>(new LintChecks(cluster, state).findings(true));
    for (ObjectState grant : state.grants()) {
      ObjectId id = grant.getId();
      for (Flaw flaw :
          SpecValidator.flaws(
              Kind.of(id).orElseThrow(), grant, requireNonNull(grantSpecs.get(id)))) {
        findings.add(
            Finding.of(
                FindingType.INVALID,
                cluster,
                state.place(id),
                Names.describe(id) + ": " + flaw.text()));
      }
    }
    return new Report(null, objects.size(), findings, List.of(), List.of()).findings();
  }

  /**
   * What applying a template to a cluster would do, once the sink has written all that it can.
   *
   * @param bindable whether the sink may bind a ClusterRole
   */
  public static TemplatePreview ofTemplate(
      Map<ObjectId, ObjectState> cluster, ObjectState template, Predicate<String> bindable) {
    // What other templates have yet to write is no effect of this one.
    Map<ObjectId, ObjectState> objects =
        new HashMap<>(
            Maps.filterKeys(
                cluster, id -> !Kind.GRANT_TEMPLATE.is(id) || id.equals(template.getId())));
    GrantTemplateExpander expander = new GrantTemplateExpander(objects, bindable);
    GrantTemplateExpander.Expansion before = expander.observe();
    objects.put(template.getId(), template);
    GrantTemplateExpander.Expansion after = expander.apply(Map.of(), new HashMap<>());
    TemplatePreview preview =
        new TemplateChanges(before, after).preview(requireNonNull(objects.get(template.getId())));
    Stream<TemplateStep> revoked =
        new AccessComparison("", before.state(), after.state(), true)
            .findings(false).stream()
                .filter(finding -> finding.type() == FindingType.ACCESS_REVOKED && finding.blocks())
                .flatMap(finding -> finding.rows().stream())
                .map(
                    row ->
                        new TemplateStep(
                            TemplateStep.Action.REVOKE,
                            row.from(),
                            "loses access to " + Names.describe(row.to())))
                .distinct();
    return new TemplatePreview(
        preview.template(),
        Stream.concat(preview.steps().stream(), revoked).toList(),
        preview.ready(),
        preview.held());
  }

  private Report report(
      Report.@Nullable Sides sides,
      List<Reading> base,
      List<Reading> proposed,
      List<NotCovered> unread) {
    List<Reading> effective = UnreadableSources.judge(base, proposed, findings, notCovered);
    notCovered.addAll(unread);
    SourceObjects.Validator validator = new SourceObjects.Validator(fleet.families());
    List<String> notes =
        Stream.concat(base.stream(), effective.stream())
            .flatMap(reading -> reading.manifests().stream())
            .flatMap(manifest -> Admission.grantsFamily(manifest).stream())
            .filter(family -> !fleet.families().contains(family))
            .distinct()
            .map(ApiFamily::skipped)
            .toList();
    ClusterAssignment assignment =
        new ClusterAssignment(
            validator.validate(base), validator.validate(effective), fleet, notCovered);
    if (assignment.groups().isEmpty() && findings.isEmpty()) {
      throw new Problem(
          "Found no object of %s%s, so nothing was checked. %s"
              .formatted(
                  fleet.families().stream().map(ApiFamily::group).collect(joining(" or ")),
                  sides == null ? "" : " on either side",
                  notCovered.isEmpty()
                      ? Iterables.getFirst(notes, "Check the paths.")
                      : "Not covered: " + notCovered.get(0)));
    }

    assignment.groups().forEach(group -> assess(group, base, effective));
    notCovered.sort(NotCovered.ORDER);
    return new Report(sides, checked, findings, notCovered, notes);
  }

  private void assess(ClusterSources group, List<Reading> atBase, List<Reading> atProposed) {
    Inventory inventory = fleet.inventory();
    String cluster = group.cluster();
    Spelling kept = fleet.spelling.apply(cluster).orElse(null);
    if (kept == null && inventory != null) {
      kept = inventory.spelling(cluster).orElse(null);
    }
    AppliedManifests before = new AppliedManifests(group.base(), kept);
    AppliedManifests after = new AppliedManifests(group.proposed(), kept);
    checked += after.checked();
    notCovered.addAll(after.notCovered());
    notCovered.addAll(after.copiesLostSince(before));
    Maps.difference(before.uncheckable(), after.uncheckable())
        .entriesOnlyOnLeft()
        .forEach((why, at) -> notCovered.add(new NotCovered(at.inBase(), "removed, but " + why)));
    for (var entry : after.flaws().entrySet()) {
      String flaw = entry.getKey();
      List<String> notes = entry.getValue().notes();
      Place place = lines.of(entry.getValue().object(), entry.getValue().field());
      if (before.flaws().containsKey(flaw)) {
        String cause = "invalid on both sides: " + flaw + " " + String.join(" ", notes);
        notCovered.add(new NotCovered(place, cause.strip()));
      } else {
        findings.add(
            Finding.of(FindingType.INVALID, group.label(), place, flaw).withAdvice(notes, ""));
      }
    }

    Map<ObjectId, ObjectState> objects = new HashMap<>();
    boolean live = inventory != null && loadInventory(inventory, cluster, objects);
    GrantTemplateExpander expander = new GrantTemplateExpander(objects, role -> true);
    GrantTemplateExpander.Expansion first =
        expander.apply(
            ClusterNamespaces.declaredIn(atBase, cluster),
            before.applyTo(objects, AppliedManifests.NONE));
    GrantTemplateExpander.Expansion second =
        expander.apply(
            ClusterNamespaces.declaredIn(atProposed, cluster), after.applyTo(objects, before));
    ClusterState base = first.state();
    ClusterState proposed = second.state();
    notCovered.addAll(expander.notCovered());
    AccessComparison comparison = new AccessComparison(group.label(), base, proposed, live);
    findings.addAll(comparison.findings(!linting));
    notCovered.addAll(comparison.notCovered());
    if (linting) {
      findings.addAll(new LintChecks(group.label(), proposed).findings(kept != null));
      findings.addAll(
          ClaimPolicy.findings(group.label(), atProposed, proposed.all(Kind.GRANT_TEMPLATE)));
    } else {
      findings.addAll(new TemplateChanges(first, second).findings(group.label()));
    }
  }

  private boolean loadInventory(
      Inventory inventory, String cluster, Map<ObjectId, ObjectState> objects) {
    List<ObjectState> held = inventory.clusters().get(cluster);
    if (held == null) {
      String known =
          inventory.clusters().keySet().stream().sorted().limit(20).collect(joining(", "));
      notCovered.add(
          new NotCovered(
              null,
              "The inventory is missing for %s, so only the files were checked. The log has: %s. Name the cluster as the log does, in %s."
                  .formatted(
                      cluster.isEmpty() ? "files that name no cluster" : "cluster " + cluster,
                      known.isEmpty() ? "none" : known,
                      Settings.FILE)));
      return false;
    }
    String staleness = inventory.doubts().get(cluster);
    if (staleness != null) {
      String cause = "The inventory of cluster %s is stale: %s".formatted(cluster, staleness);
      notCovered.add(new NotCovered(null, cause));
    }
    held.stream()
        .filter(
            object ->
                fleet
                    .families()
                    .contains(ApiFamily.ofGroup(object.getId().getGroup()).orElse(ApiFamily.SOLAR)))
        .forEach(object -> objects.put(object.getId(), object));
    return true;
  }
}
