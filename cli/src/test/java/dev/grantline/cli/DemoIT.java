package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.local.KubernetesBinaries;
import java.io.File;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@EndToEnd
class DemoIT {
  @Test
  void withoutKubernetesTheStoryIsToldThroughIngest(Installation grantline) throws IOException {
    Path bare = Files.createDirectory(grantline.path("bin"));
    for (String tool : List.of("bash", "find", "readlink")) {
      Files.createSymbolicLink(bare.resolve(tool), onPath(tool));
    }
    grantline
        .set("PATH", bare.toString())
        .set("JAVA_HOME", System.getProperty("java.home"))
        .set("KUBEBUILDER_ASSETS", "");

    assertThat(grantline.command("demo", "--exit").succeeded())
        .containsSubsequence(
            "KUBEBUILDER_ASSETS",
            "`grantline ingest`",
            "True/Resolved",
            "deletes ReferenceGrant catalog/releases",
            "False/NotGranted",
            "False/MissingDependencies");
  }

  @Test
  @NeedsKubernetes
  @Tag("slow")
  void theRealDemoLeavesNothingBehindWhenTerminated(
      Installation grantline, KubernetesBinaries binaries) {
    GrantlineProcess demo = grantline.finding(binaries).start("demo");
    demo.awaitOutput("Ctrl-C stops everything");
    List<ProcessHandle> servers = demo.handle().descendants().toList();
    Path kubeconfig = Path.of(demo.output().replaceFirst("(?s).*The kubeconfig is (\\S+).*", "$1"));
    assertThat(kubeconfig).exists();
    String page = demo.output().replaceFirst("(?s).*See it on the page: (\\S+)/.*", "$1");
    assertThat(new ApiCaller(page, HttpClient.newHttpClient(), Map.of()).items("revocations"))
        .isNotEmpty();

    CommandResult ended = demo.stop();

    assertThat(ended.out()).containsSubsequence("True/Resolved", "ms later", "False/NotGranted");
    assertThat(ended.err()).doesNotContain("Exception");
    assertThat(servers).hasSize(2).noneMatch(ProcessHandle::isAlive);
    assertThat(kubeconfig).doesNotExist();
  }

  private static Path onPath(String tool) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(directory -> Path.of(directory, tool))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
