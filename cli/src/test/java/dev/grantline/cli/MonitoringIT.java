package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.StandInRegistry;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.Webhook;
import dev.grantline.cli.local.ExternalPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The alerts, the dashboard and the manual, held to Prometheus and to the real metrics. */
@EndToEnd
class MonitoringIT {
  private static final Path ALERTS =
      Installation.ROOT.resolve("deploy/helm/grantline/files/alerts.yaml");
  private static final Path DASHBOARD = Installation.ROOT.resolve("compose/grafana/dashboard.json");

  @Test
  void theAlertsFireWhenTheyShouldAndOnlyThen() {
    ExternalPrograms.succeed(
        "promtool", "check", "config", "--syntax-only", "compose/prometheus/prometheus.yaml");
    ExternalPrograms.succeed("promtool", "test", "rules", "compose/prometheus/alerts.test.yaml");
  }

  @Test
  void everyAlertLinksToItsOwnSectionOfTheRunbook() throws IOException {
    String rules = Files.readString(ALERTS);
    List<String> alerts = all("- alert: (\\w+)", rules);

    assertThat(all("(?m)^## (.*)", ManualPage.of("docs/reference/runbook.md").text()))
        .isEqualTo(alerts);
    assertThat(all("runbook_url: docs/reference/runbook.md#(.*)", rules))
        .isEqualTo(alerts.stream().map(alert -> alert.toLowerCase(Locale.ROOT)).toList());
  }

  @Test
  void everyPanelsQueryIsValid(Installation grantline) {
    List<Map<String, String>> rules =
        JsonMapper.shared().readTree(DASHBOARD).findValuesAsString("expr").stream()
            .map(query -> Map.of("record", "panel", "expr", query.replaceAll("\\$__\\w+", "5m")))
            .toList();
    String groups =
        JsonMapper.shared()
            .writeValueAsString(Map.of("groups", List.of(Map.of("name", "all", "rules", rules))));

    assertThat(rules).isNotEmpty();
    ExternalPrograms.succeed(
        "promtool", "check", "rules", "--lint=none", grantline.file("panels.json", groups));
  }

  @Test
  @NeedsKubernetes
  void everyMetricThatIsNamedIsExportedAndEveryOneExportedIsInTheManual(
      TestCluster hub, Installation grantline) throws IOException {
    List<String> queried =
        all("\\b(grantline_\\w+)", Files.readString(ALERTS) + Files.readString(DASHBOARD));
    List<String> documented = ManualPage.of("docs/reference/metrics.md").names("Every metric", 0);
    ThreeTenants rollout = ThreeTenants.in(hub);
    try (StandInRegistry registry = new StandInRegistry();
        Webhook webhook = new Webhook()) {
      GrantlineProcess run =
          grantline.run(hub, "--expire-grants", "--schema-registry", registry.url());
      GrantlineProcess notify = grantline.start("notify", "--url", webhook.url()).awaitReady();

      hub.delete(rollout.versionGrant());

      eventually(
          () -> {
            String scrape = run.get("/metrics").body() + notify.get("/metrics").body();
            assertThat(all("(?m)^(grantline_\\w+)", scrape)).containsAll(queried);
            assertThat(all("# TYPE grantline_(\\w+)", scrape)).hasSameElementsAs(documented);
            assertThat(scrape)
                .contains("grantline_revocations_total{cluster=\"hub\",in_use=\"true\"} 1");
          });
    }
  }

  private static List<String> all(String pattern, String text) {
    List<String> found =
        Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
    assertThat(found).as(pattern).isNotEmpty();
    return found;
  }
}
