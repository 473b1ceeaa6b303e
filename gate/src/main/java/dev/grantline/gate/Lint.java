package dev.grantline.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.gate.check.Assessment;
import dev.grantline.gate.check.FieldLines;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.source.Reading;
import dev.grantline.gate.source.Scope;
import dev.grantline.gate.source.Settings;
import dev.grantline.gate.source.Survey;
import dev.grantline.gate.tree.Workspace;
import dev.grantline.kube.manifest.Manifest;
import dev.grantline.kube.manifest.ManifestFiles;
import dev.grantline.kube.manifest.ManifestProblem;
import dev.grantline.kube.manifest.Manifests;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Runs the gate's checks on one revision, and those that only an author needs. It needs no git. */
public final class Lint {
  private final Options options;
  private final @Nullable Workspace workspace;
  private final Settings settings;
  private final Map<String, byte[]> streams = new HashMap<>();
  private final List<Reading> readings = new ArrayList<>();
  private final List<NotCovered> notCovered = new ArrayList<>();

  private Lint(List<Path> onDisk, Options options) {
    this.options = options;
    this.workspace =
        onDisk.isEmpty() ? null : Workspace.around(onDisk, Set.of(".git", Settings.FILE));
    this.settings = workspace == null ? Settings.NONE : Settings.of(workspace.tree());
  }

  /** The paths are files, directories, pipes, or {@code -} for standard input. */
  public static Report check(List<Path> paths, Options options) {
    return check(paths, System.in, options);
  }

  /** The same, with {@code -} standing for the given stream. */
  public static Report check(List<Path> paths, InputStream stdin, Options options) {
    Lint lint = new Lint(paths.stream().filter(path -> !isStream(path)).toList(), options);
    lint.readFiles();
    paths.stream().filter(Lint::isStream).distinct().forEach(path -> lint.readStream(path, stdin));
    return lint.report();
  }

  private void readFiles() {
    if (workspace != null) {
      List<String> searched = workspace.isProject() ? List.of("") : workspace.paths();
      Scope scope = new Scope(new TreeSet<>(workspace.paths()), searched, true);
      Survey.Result survey =
          Survey.ofRevision(workspace.tree(), options.terms(scope, settings, null));
      readings.addAll(survey.head());
      notCovered.addAll(survey.gaps());
    }
  }

  private void readStream(Path stream, InputStream stdin) {
    boolean standard = stream.equals(ManifestFiles.STANDARD_INPUT);
    String name = standard ? "standard input" : stream.toString();
    try (InputStream in = standard ? stdin : Files.newInputStream(stream)) {
      byte[] content = in.readNBytes(Manifests.MAX_BYTES + 1);
      streams.put(name, content);
      List<Manifest> manifests = Manifests.parse(name, new ByteArrayInputStream(content));
      readings.add(Reading.loose(name, options.namespace(settings), manifests));
    } catch (IOException e) {
      throw ManifestFiles.unreadable(name, e);
    } catch (ManifestProblem e) {
      readings.add(Reading.unreadable(e));
    }
  }

  private Report report() {
    Report report =
        Assessment.ofRevision(
            readings, notCovered, options.fleet(settings, null), new FieldLines(this::read));
    return options
        .judge(report, settings, report.notCovered().stream().map(Lint::asFinding))
        .withFilesNamed(
            file -> workspace == null || streams.containsKey(file) ? file : workspace.shown(file));
  }

  private static Finding asFinding(NotCovered gap) {
    return Finding.of(
        FindingType.NOT_COVERED,
        "",
        requireNonNullElse(gap.place(), new Place(".", 0)),
        gap.cause());
  }

  private byte[] read(String file) {
    return streams.containsKey(file)
        ? streams.get(file)
        : requireNonNull(workspace).tree().read(file);
  }

  private static boolean isStream(Path path) {
    return path.equals(ManifestFiles.STANDARD_INPUT)
        || (Files.exists(path) && !Files.isDirectory(path) && !Files.isRegularFile(path));
  }
}
