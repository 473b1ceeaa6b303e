package dev.grantline.gate;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import dev.grantline.gate.check.Assessment;
import dev.grantline.gate.check.FieldLines;
import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.report.ChangedFile;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.source.Reading;
import dev.grantline.gate.source.Scope;
import dev.grantline.gate.source.Settings;
import dev.grantline.gate.source.Survey;
import dev.grantline.gate.tree.Repository;
import dev.grantline.gate.tree.Tree;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.schemas.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Checks a change in a git repository: whether it alters access, and whether it is valid. */
public final class Gate {
  private Gate() {}

  /**
   * Compares the proposed version with the merge base, so that later commits on the base branch do
   * not count as part of the change.
   *
   * @param proposed null for the working tree
   * @param inventory the live objects to which both versions are applied, if any
   */
  public static Report check(
      String base,
      @Nullable String proposed,
      List<Path> paths,
      Options options,
      @Nullable Inventory inventory) {
    try (Repository repository = new Repository(paths.get(0), options.programs())) {
      String revision = requireNonNullElse(proposed, "HEAD");
      Report.Sides sides =
          new Report.Sides(
              repository.mergeBase(base, revision), repository.commit(revision), proposed == null);
      Tree before = repository.tree(sides.base());
      Tree after = proposed == null ? repository.workingTree() : repository.tree(sides.head());
      Set<String> inScope = new TreeSet<>();
      for (Path typed : paths) {
        String path = repository.pathOf(typed);
        if (!before.exists(path) && !after.exists(path)) {
          throw new Problem(
              "%s is on neither side of the change. Check the path, and that git does not ignore it."
                  .formatted(typed));
        }
        inScope.add(path);
      }

      List<NotCovered> notCovered = new ArrayList<>();
      List<Reading> atProposed = new ArrayList<>();
      Settings settings = settings(before, after, notCovered, atProposed);
      Survey.Terms terms =
          options.terms(new Scope(inScope, List.of(""), false), settings, repository);
      Survey.Result survey = Survey.ofChange(before, after, terms);
      atProposed.addAll(survey.head());
      notCovered.addAll(survey.gaps());
      Assessment.Fleet fleet = options.fleet(settings, inventory);
      FieldLines lines = new FieldLines(after::read);
      Report report =
          Assessment.ofChange(sides, survey.base(), atProposed, notCovered, fleet, lines);

      List<NotCovered> all = new ArrayList<>(report.notCovered());
      if (inventory == null
          && report.findings().stream().anyMatch(Gate::revokesOnlyUnusedPermissions)) {
        survey.beyondScope().get().ifPresent(file -> all.add(0, beyondScope(file)));
      }
      Set<String> changed =
          proposed == null
              ? Sets.filter(
                  repository.touchedFiles(sides.base()), file -> !before.agreesWith(after, file))
              : repository.changedFiles(sides.base(), sides.head());
      Report accounted =
          report
              .withNotCovered(all)
              .withAccount(survey.account().apply(ImmutableSet.copyOf(changed)));
      return options.judge(
          accounted,
          settings,
          accounted.changedFiles().stream()
              .filter(ChangedFile::isNotCovered)
              .map(file -> notCovered(file, after)));
    }
  }

  private static boolean revokesOnlyUnusedPermissions(Finding finding) {
    return finding.type() == FindingType.ACCESS_REVOKED && !finding.blocks();
  }

  private static NotCovered beyondScope(String file) {
    return new NotCovered(
        null,
        "Objects outside the paths, as in %s, were not checked, and may use what is revoked. Name them too."
            .formatted(file));
  }

  /** The message names the file's content, so that its id does not allow a later push. */
  private static Finding notCovered(ChangedFile changed, Tree proposed) {
    String file = changed.file();
    String state =
        proposed.isFile(file)
            ? "now " + proposed.digest(file)
            : proposed.exists(file) ? "changed" : "deleted";
    return Finding.of(
        FindingType.NOT_COVERED,
        "",
        new Place(file, 0),
        "%s (%s): %s".formatted(file, state, changed.cause()));
  }

  /** Reads the settings from the base, so that a change cannot switch off its own check. */
  private static Settings settings(
      Tree base, Tree proposed, List<NotCovered> notCovered, List<Reading> atProposed) {
    Place place = new Place(Settings.FILE, 0);
    Settings settings;
    try {
      settings = Settings.of(base);
    } catch (ManifestProblem broken) {
      // To fail here would also block the change that mends the settings.
      Settings.of(proposed);
      notCovered.add(new NotCovered(place.inBase(), broken.reason() + ". No settings were used."));
      return Settings.NONE;
    }
    try {
      Settings.of(proposed);
      if (!Settings.documents(base).equals(Settings.documents(proposed))) {
        notCovered.add(
            new NotCovered(
                place,
                "has changed, but settings are read from the merge base; these apply once they are merged"));
      }
    } catch (ManifestProblem broken) {
      atProposed.add(Reading.unreadable(broken));
    }
    return settings;
  }
}
