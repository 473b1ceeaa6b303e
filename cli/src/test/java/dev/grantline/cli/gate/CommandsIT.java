package dev.grantline.cli.gate;

import static dev.grantline.gate.Yaml.GRANT;
import static dev.grantline.gate.Yaml.documents;
import static dev.grantline.gate.Yaml.flatRelease;
import static dev.grantline.gate.Yaml.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.gate.TestRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The three commands as users run them, with a real log behind {@code --live}. */
@EndToEnd
class CommandsIT {
  private Installation grantline;
  private TestRepository project;

  @BeforeEach
  void create(Installation installation, @TempDir Path root) {
    grantline = installation;
    project = new TestRepository(root, TestRepository.ON_PATH);
  }

  private void ingest(String asOf, String... objects) {
    grantline
        .command(
            "ingest",
            "--cluster",
            "hub",
            "--as-of",
            asOf,
            grantline.file("dump.yaml", documents(objects)))
        .succeeded();
  }

  @Test
  @Tag("slow")
  void theLogShowsWhoDependsOnAGrantAndWhatAnUpgradeDropped() {
    ingest("2024-03-04T08:00:00Z", GRANT, flatRelease("provider/app"), flatRelease("provider/old"));
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();
    project.write("grant.yaml", GRANT).branch().delete("grant.yaml");

    CommandResult blocked =
        grantline.command("gate", "--base", "main", "--live", "-o", "json", project.root());
    JsonNode report = JsonMapper.shared().readTree(blocked.out());
    assertThat(blocked.status()).isOne();
    assertThat(report.at("/findings/0/rows").findValuesAsString("name")).contains("app", "old");
    assertThat(report.at("/notCovered/0/cause").asString())
        .contains("hub is stale", "2024-03-04T08:00:00Z");

    String id = report.at("/findings/0/id").asString();
    assertThat(
            grantline
                .command(
                    "gate",
                    "--base",
                    "main",
                    "--from",
                    export,
                    "--allow",
                    id,
                    "-o",
                    "markdown",
                    project.root())
                .succeeded())
        .startsWith("### Passed")
        .contains("Release provider/app");

    ingest("now", GRANT, release("provider/app", "v1"), release("provider/old", "catalog/v1"));
    assertThat(grantline.command("migrate", "--live").succeeded().lines())
        .singleElement()
        .asString()
        .startsWith(
            "kubectl --context=hub --namespace=provider patch releases.solar.opendefense.cloud/app")
        .contains("{\"namespace\":\"catalog\"}");
  }

  @Test
  void migrateMendsWhatLintFinds() {
    project.write("app.yaml", documents(GRANT, flatRelease("provider/app")));

    assertThat(grantline.command("migrate", "--dry-run", project.root()).succeeded())
        .contains("-  componentVersionNamespace: catalog");
    assertThat(grantline.command("lint", "--spelling", "nested", project.root()).status()).isOne();
    grantline.command("migrate", project.root()).succeeded();
    assertThat(
            grantline
                .command("lint", "--spelling", "nested", "-o", "csv", project.root())
                .succeeded()
                .lines())
        .hasSize(1);
  }
}
