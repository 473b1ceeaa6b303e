package dev.grantline.gate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import dev.grantline.gate.check.Inventory;
import dev.grantline.gate.report.Finding;
import dev.grantline.gate.report.FindingType;
import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Report;
import dev.grantline.gate.report.Row;
import dev.grantline.gate.report.TextReport;
import dev.grantline.gate.tree.Programs;
import dev.grantline.gate.tree.TreePaths;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** A real git repository, with a branch {@code main} and a change to it. */
public final class TestRepository {
  public static final Programs ON_PATH = Programs.onPath(Duration.ofSeconds(60));

  private final Path root;
  private Options options;

  public TestRepository(Path root, Programs programs) {
    this.root = root;
    this.options = new Options(null, Set.of(), null, Set.of(), Set.of(), false, programs);
    git("init", "-b", "main");
  }

  public Path root() {
    return root;
  }

  public TestRepository write(String file, String text) {
    return write(file, text.getBytes(UTF_8));
  }

  public TestRepository write(String file, byte[] content) {
    try {
      Path path = TreePaths.onDisk(root, file);
      MoreFiles.createParentDirectories(path);
      Files.write(path, content);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public TestRepository delete(String file) {
    git("rm", "-rqf", "--", file);
    return this;
  }

  public TestRepository commit() {
    git("add", "--all");
    git("commit", "--allow-empty", "-m", "change");
    return this;
  }

  /** Commits what is there as the base. All that follows is the change. */
  public TestRepository branch() {
    commit().git("switch", "-c", "change");
    return this;
  }

  public TestRepository with(String namespace, Spelling spelling, boolean fetch) {
    options =
        new Options(namespace, Set.of(), spelling, Set.of(), Set.of(), fetch, options.programs());
    return this;
  }

  public TestRepository blocking(FindingType type, String... allowed) {
    options =
        new Options(null, Set.of(), null, Set.of(type), Set.of(allowed), false, options.programs());
    return this;
  }

  public TestRepository checking(Set<ApiFamily> families) {
    options =
        new Options(null, Set.of(), null, Set.of(), Set.of(), false, options.programs(), families);
    return this;
  }

  public Report gate() {
    return gate(".");
  }

  public Report gate(String path) {
    return Gate.check("main", null, List.of(root.resolve(path)), options, null);
  }

  public Report gate(String base, String head) {
    return Gate.check(base, head, List.of(root), options, null);
  }

  public Report gate(Inventory inventory) {
    return Gate.check("main", null, List.of(root), options, inventory);
  }

  public Report lint(String path) {
    return Lint.check(List.of(root.resolve(path)), options);
  }

  public String git(String... arguments) {
    ProcessBuilder command =
        new ProcessBuilder("git", "-c", "user.name=test", "-c", "user.email=test@example.com");
    command.command().addAll(List.of(arguments));
    command.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    Programs.Outcome outcome = ON_PATH.run(command.directory(root.toFile()));
    assertThat(outcome.status()).as(outcome.complaint()).isZero();
    return outcome.text().strip();
  }

  /** Each finding that blocks, as its type and its cluster. */
  public static List<String> blocking(Report report) {
    return report.findings().stream()
        .filter(Finding::blocks)
        .map(finding -> (finding.type() + " " + finding.cluster()).strip())
        .toList();
  }

  /** The one finding of a type. */
  public static Finding only(FindingType type, Report report) {
    List<Finding> found =
        report.findings().stream().filter(finding -> finding.type() == type).toList();
    assertThat(found).as(() -> TextReport.terminal(report)).hasSize(1);
    return found.get(0);
  }

  public static List<String> rows(Finding finding) {
    return finding.rows().stream().map(Row::toString).toList();
  }

  /** Each changed file with its account, as in "README.md Unrelated". */
  public static List<String> account(Report report) {
    return report.changedFiles().stream().map(each -> each.file() + " " + each.account()).toList();
  }

  /** All that is not covered, as text. */
  public static String gaps(Report report) {
    return report.notCovered().stream().map(NotCovered::toString).collect(joining("\n"));
  }
}
