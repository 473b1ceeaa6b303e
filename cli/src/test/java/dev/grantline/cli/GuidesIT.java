package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.cli.local.Loopback;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Follows the guides as a reader does. It types each command that is shown with a {@code $}, and
 * looks for the lines that are shown below it.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GuidesIT {
  private static final String SET_UP = "practice-cluster.md";

  /** Commands that only look. A reader would repeat these until the system has caught up. */
  private static final Pattern LOOKS =
      Pattern.compile(
          "(kubectl (get|wait)|grantline (status|plan|audit (history|changes|access|explain|verify))) ?[^|]*");

  private record Step(String command, List<String> printed) {}

  static List<String> guidesWithCommands() throws IOException {
    List<String> guides = new ArrayList<>();
    for (Path page : ManualLinks.pages(Installation.ROOT)) {
      if (page.getParent().endsWith("guides")
          && !page.endsWith(SET_UP)
          && !stepsIn(Files.readString(page)).isEmpty()) {
        guides.add(page.getFileName().toString());
      }
    }
    return guides;
  }

  @ParameterizedTest
  @MethodSource("guidesWithCommands")
  void eachCommandPrintsWhatTheGuideShows(String guide, Installation files) throws IOException {
    String[] setUp = read(SET_UP).split("## Start afresh", 2);
    String text =
        setUp[0] + read(guide).replace("9092", String.valueOf(Loopback.freePort())) + setUp[1];
    try (DisposableCluster cluster = new DisposableCluster();
        Terminal terminal = new Terminal(environment(cluster.hub(), files), files.path("output"))) {
      for (Step step : stepsIn(text)) {
        if (LOOKS.matcher(step.command()).matches()) {
          eventually(() -> check(step, terminal));
        } else {
          check(step, terminal);
        }
      }
    }
  }

  private static void check(Step step, Terminal terminal) throws IOException {
    Terminal.Outcome outcome = terminal.run(step.command());

    assertThat(outcome.status())
        .as("%s%n%s", step.command(), outcome.output())
        .isIn(step.command().startsWith("kill ") ? List.of(0, 143) : List.of(0));
    Iterator<String> lines = outcome.output().lines().map(GuidesIT::gist).iterator();
    for (String shown : step.printed()) {
      assertThat(
              Iterators.any(
                  lines,
                  line ->
                      shown.endsWith("...")
                          ? line.startsWith(shown.replace(" ...", ""))
                          : line.equals(shown)))
          .as(
              "%s prints, in its place:%n%s%nIt printed:%n%s",
              step.command(), shown, outcome.output())
          .isTrue();
    }
  }

  private static List<Step> stepsIn(String text) {
    List<Step> steps = new ArrayList<>();
    Pattern.compile("(?s)```console\n(.*?)```")
        .matcher(text)
        .results()
        .flatMap(block -> block.group(1).lines())
        .forEach(
            line -> {
              if (line.startsWith("$ ")) {
                steps.add(new Step(line.substring(2), new ArrayList<>()));
              } else if (!line.equals("...")) {
                Iterables.getLast(steps).printed().add(gist(line));
              }
            });
    return steps;
  }

  /** A line without its times, hashes and alignment, and without the counts beside a head. */
  private static String gist(String line) {
    boolean showsAHead = line.matches(".*\\p{XDigit}{64}.*");
    return (showsAHead ? line.replaceAll("(?<= )\\d+(?=[ ,])", "N") : line)
        .replaceAll("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+Z?", "TIME")
        .replaceAll("\\b\\p{XDigit}{10,}\\b", "HASH")
        .replaceAll("\\s+", " ")
        .strip();
  }

  private static Map<String, String> environment(TestCluster hub, Installation files)
      throws IOException {
    Path kubectl =
        ExternalPrograms.require("kubectl", "openssl", "git").find("kubectl").orElseThrow();
    return Map.of(
        "PATH",
        kubectl.getParent() + File.pathSeparator + System.getenv("PATH"),
        "HOME",
        Files.createDirectory(files.path("home")).toString(),
        "KUBECONFIG",
        hub.kubeconfig().toString(),
        "TZ",
        "UTC",
        "GRANTLINE_HTTP",
        Loopback.HOST + ":0",
        "GRANTLINE_JAVA_OPTS",
        "-XX:TieredStopAtLevel=1");
  }

  private static String read(String guide) throws IOException {
    return ManualPage.of("docs/guides/" + guide).text();
  }
}
