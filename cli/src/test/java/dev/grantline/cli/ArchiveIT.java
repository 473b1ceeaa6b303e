package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.internal.ExitStatus;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.cli.local.KubernetesBinaries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** The archive, unpacked in a path with spaces and started through a link from elsewhere. */
@EndToEnd
@DisabledIfSystemProperty(named = "quick", matches = ".*", disabledReason = "builds no archive")
class ArchiveIT {
  private static Installation grantline;
  private static Path folder;
  private static List<String> asUnpacked;

  @BeforeAll
  static void unpack(Installation installation) throws IOException {
    Path opt = Files.createDirectory(installation.path("my tools"));
    Path archive = Path.of("target", "grantline-" + Poms.version() + ".tar.gz");
    ExternalPrograms.succeed("tar", "-xzf", archive.toAbsolutePath(), "-C", opt);
    try (Stream<Path> unpacked = Files.list(opt)) {
      folder = unpacked.collect(MoreCollectors.onlyElement());
    }
    asUnpacked = contents();
    Path bin = Files.createDirectory(installation.path("bin"));
    Path link = bin.resolve("grantline");
    grantline =
        installation.launchedBy(
            Files.createSymbolicLink(link, bin.relativize(folder.resolve("bin/grantline"))));
  }

  /** Permissions would not show this, since CI may run as root. */
  @AfterEach
  void nothingIsWrittenInTheFolder() throws IOException {
    assertThat(contents()).isEqualTo(asUnpacked);
  }

  @Test
  void itKnowsItsVersionAndHasWhatTheManualPointsAt() throws IOException {
    assertThat(ManualLinks.broken(folder)).isEmpty();
    assertThat(grantline.command("--version"))
        .isEqualTo(new CommandResult(0, "grantline " + Poms.version() + "\n", ""));
    assertThat(folder).hasFileName("grantline-" + Poms.version());
    assertThat(folder.resolve("grantline")).isSymbolicLink().isExecutable();
    assertThat(folder.resolve("deploy/helm/grantline/files/rbac.yaml"))
        .hasSameTextualContentAs(Installation.ROOT.resolve("deploy/rbac.yaml"));
  }

  @Test
  void bashCompletesCommandsAndFlags() {
    Path script = grantline.file("completion", grantline.command("completion").succeeded());
    String complete =
        """
        source "$0"
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
        _complete_grantline
        echo "${COMPREPLY[@]}"
        """;

    assertThat(
            ExternalPrograms.succeed("bash", "-c", complete, script, "grantline", "audit", "rea"))
        .isEqualTo("reach\n");
    assertThat(
            ExternalPrograms.succeed(
                "bash", "-c", complete, script, "grantline", "uninstall", "--dr"))
        .isEqualTo("--dry-run\n");
  }

  @Test
  void theGateBlocksALostGrant() throws IOException {
    Path repository = grantline.path("manifests");
    ExternalPrograms.succeed("cp", "-R", folder.resolve("examples"), repository);
    String commit =
        "cd \"$0\" && git init -q && git add . && git -c user.name=test -c user.email=test@example.org -c commit.gpgSign=false commit -qm base";
    ExternalPrograms.succeed("bash", "-c", commit, repository);
    Files.delete(repository.resolve("catalog-maintainer.yaml"));

    CommandResult result = grantline.command("gate", "--base", "HEAD", repository);

    assertThat(result.status()).as(result.err()).isEqualTo(ExitStatus.FINDING);
    assertThat(result.out()).contains("provider/monitoring");
  }

  @Test
  @NeedsKubernetes
  @Tag("slow")
  void theDemoTellsItsStory(KubernetesBinaries binaries) {
    CommandResult demo = grantline.finding(binaries).command("demo", "--exit");

    assertThat(demo.succeeded()).containsSubsequence("True/Resolved", "False/NotGranted");
    assertThat(demo.err()).as("the JVM's own warnings").doesNotContain("WARNING", "[warning]");
  }

  @Test
  @Tag("slow")
  @NeedsKubernetes
  void runEnforces(TestCluster hub) {
    ThreeTenants rollout = ThreeTenants.in(hub);

    try (GrantlineProcess run = grantline.run(hub)) {
      hub.delete(rollout.versionGrant());

      hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
      assertThat(run.log()).doesNotContain("WARNING", "[warning]");
    }
  }

  private static List<String> contents() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.map(file -> file + " " + file.toFile().lastModified()).sorted().toList();
    }
  }
}
