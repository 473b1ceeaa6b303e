package dev.grantline.gate.check;

import com.google.common.collect.Sets;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.Row;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Selectors;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the Targets that each Profile gains, loses and keeps. It visits only the pairs that the
 * change can affect.
 */
final class ProfileMatchChanges {
  /** Is told of each cross-namespace reference that a match makes. */
  interface ReferenceListener {
    void classify(Link link, boolean existed, Row row);
  }

  /** What one version's grants let a Profile do with the Targets of a namespace. */
  private record Permitted(boolean seesTargets, boolean bindsTargets) {}

  private final String cluster;
  private final ClusterState base;
  private final ClusterState proposed;
  private final ReferenceListener references;
  private final TargetLabelIndex targets;

  ProfileMatchChanges(
      String cluster, ClusterState base, ClusterState proposed, ReferenceListener references) {
    this.cluster = cluster;
    this.base = base;
    this.proposed = proposed;
    this.references = references;
    this.targets = new TargetLabelIndex(base, proposed);
  }

  /** For asking what the Profiles of one version reach. */
  static ProfileMatchChanges within(ClusterState state) {
    return new ProfileMatchChanges("", state, state, (link, existed, row) -> {});
  }

  List<Finding> changes() {
    return proposed.all(Kind.PROFILE).stream()
        .flatMap(profile -> new ProfileChange(profile).change().stream())
        .toList();
  }

  /** The Targets that a proposed Profile matches: all, or only those that the change adds. */
  List<Row> reached(ObjectState profile, boolean onlyNew) {
    ObjectId id = profile.getId();
    Predicate<ObjectState> selects = selection(profile).orElse(target -> false);
    String release = "Release " + Link.of(profile, Kind.RELEASE).to().getName();
    List<Row> rows = new ArrayList<>();
    for (String namespace : proposed.namespacesOpenTo(id)) {
      Permitted permitted = permitted(id, namespace, proposed);
      String note = permitted.bindsTargets ? release : release + ", but its binding is not granted";
      for (TargetLabelIndex.Versions target :
          targets.candidates(namespace, List.of(Matches.selector(profile)), onlyNew)) {
        if (permitted.seesTargets
            && (!onlyNew || target.before() == null)
            && selects.test(target.after())) {
          rows.add(new Row(id, target.after().getId(), note));
        }
      }
    }
    return rows;
  }

  private static Permitted permitted(ObjectId profile, String namespace, ClusterState version) {
    ObjectId target = Kind.TARGET.id(namespace, "");
    return new Permitted(
        new Match(profile, target).link().isPermitted(version),
        binding(profile, target).isPermitted(version));
  }

  /** The reference of the ReleaseBinding that a match brings about, which has no name yet. */
  private static Link binding(ObjectId profile, ObjectId target) {
    return Link.between(Kind.RELEASE_BINDING.id(profile.getNamespace(), ""), target);
  }

  /** Empty if the selector is invalid. */
  private static Optional<Predicate<ObjectState>> selection(ObjectState profile) {
    Selector selector = Matches.selector(profile);
    return Selectors.flaw(selector).isPresent()
        ? Optional.empty()
        : Optional.of(target -> Selectors.matches(selector, target.getLabels()));
  }

  /** Compares one proposed Profile's matches with those at the base. */
  private final class ProfileChange {
    private final ObjectId id;
    private final boolean existed;
    private final boolean edited;
    private final List<Selector> selectors;
    private final Predicate<ObjectState> selectedBefore;
    private final Optional<Predicate<ObjectState>> selectsNow;
    private final List<Row> gained = new ArrayList<>();
    private final List<Row> lost = new ArrayList<>();
    private final List<ObjectId> causes = new ArrayList<>();

    ProfileChange(ObjectState profile) {
      ObjectState before = base.object(profile.getId());
      this.id = profile.getId();
      this.existed = before != null;
      Selector now = Matches.selector(profile);
      Selector old = before == null ? now : Matches.selector(before);
      this.selectors = old.equals(now) ? List.of(now) : List.of(old, now);
      this.edited = before == null || selectors.size() > 1;
      this.selectsNow = selection(profile);
      this.selectedBefore =
          (edited
                  ? Optional.ofNullable(before).flatMap(ProfileMatchChanges::selection)
                  : selectsNow)
              .orElse(target -> false);
    }

    Optional<Finding> change() {
      for (String namespace :
          Sets.union(base.namespacesOpenTo(id), proposed.namespacesOpenTo(id))) {
        Permitted before = permitted(id, namespace, base);
        Permitted after = permitted(id, namespace, proposed);
        targets
            .candidates(namespace, selectors, !edited && before.equals(after))
            .forEach(target -> visit(target, before, after));
      }
      if (gained.isEmpty() && lost.isEmpty()) {
        return Optional.empty();
      }
      String message =
          "%s gains %s and loses %d:"
              .formatted(Names.describe(id), Report.count(gained.size(), "Target"), lost.size());
      Place place = proposed.firstPlace(causes.stream());
      Finding finding = Finding.of(FindingType.TARGETING_CHANGED, cluster, place, message);
      return Optional.of(finding.withRows(Stream.concat(gained.stream(), lost.stream()).toList()));
    }

    private void visit(TargetLabelIndex.Versions target, Permitted before, Permitted after) {
      ObjectId to = target.after().getId();
      ObjectState was = target.before();
      boolean matched = before.seesTargets && was != null && selectedBefore.test(was);
      // An invalid selector creates nothing, and deletes only bindings whose grant is gone.
      boolean wanted = selectsNow.isPresent() ? selectsNow.get().test(target.after()) : matched;
      if (!wanted) {
        if (matched) {
          addRow(lost, "lost", target, before);
        }
        return;
      }
      if (!matched && !after.seesTargets) {
        return;
      }
      if (!matched && existed && was != null) {
        addRow(gained, "gained", target, before);
      }
      Link match = new Match(id, to).link();
      if (match.crosses()) {
        references.classify(match, matched, new Row(id, to, ""));
        if (after.seesTargets) {
          references.classify(binding(id, to), matched, new Row(id, to, "its ReleaseBinding"));
        }
      }
    }

    private void addRow(
        List<Row> rows, String change, TargetLabelIndex.Versions target, Permitted before) {
      ObjectId to = target.after().getId();
      String through;
      if (!before.seesTargets) {
        through = "a new grant";
        causes.add(proposed.grantsCovering(new Match(id, to).link().permission()).get(0));
      } else if (edited) {
        through = "the selector";
        causes.add(id);
      } else {
        through = "its labels";
        causes.add(to);
      }
      rows.add(new Row(id, to, change + " through " + through));
    }
  }
}
