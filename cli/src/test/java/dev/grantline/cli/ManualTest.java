package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual of the checkout. {@link ArchiveIT} checks its links in the archive too. */
class ManualTest {
  @Test
  void everyLinkAndAnchorLeadsSomewhere() throws IOException {
    assertThat(ManualLinks.broken(Installation.ROOT)).isEmpty();
  }

  @Test
  void aMissingPageOrHeadingIsFound(@TempDir Path root) throws IOException {
    Files.createDirectories(root.resolve("docs"));
    Files.createDirectories(root.resolve("deploy"));
    Files.writeString(
        root.resolve("README.md"),
        "[a](CONTRIBUTING.md#whats-new) [b](CONTRIBUTING.md#old) [c](gone.md)");
    Files.writeString(root.resolve("CONTRIBUTING.md"), "# What's new?");
    Files.writeString(root.resolve("deploy/alerts.yaml"), "url: docs/gone.md");

    assertThat(ManualLinks.broken(root))
        .containsExactly(
            "README.md: CONTRIBUTING.md#old",
            "README.md: gone.md",
            "deploy/alerts.yaml: docs/gone.md");
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path docs = Installation.ROOT.resolve("docs");

    assertThat(ManualPage.of("docs/README.md").text())
        .contains(
            ManualLinks.pages(Installation.ROOT).stream()
                .filter(page -> docs.equals(page.getParent().getParent()))
                .map(page -> "(" + docs.relativize(page) + ")")
                .toList());
  }

  @Test
  void everyCommandLineParses() throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path page : ManualLinks.pages(Installation.ROOT)) {
      Pattern.compile("(?s)```sh\n(.*?)```")
          .matcher(Files.readString(page))
          .results()
          .flatMap(block -> block.group(1).lines())
          .filter(line -> line.matches("(\\./)?grantline .*"))
          .forEach(lines::add);
    }

    assertThat(lines).hasSizeGreaterThan(20).allSatisfy(CommandLines::parse);
  }
}
