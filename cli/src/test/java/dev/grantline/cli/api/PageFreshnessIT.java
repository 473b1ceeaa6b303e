package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.local.Loopback;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an open page says while a part of the system is paused or stopped, and afterwards. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class PageFreshnessIT {
  @TempDir Path downloads;

  @Test
  void aPageThatHasLostTouchSaysSoAndCatchesUpByItself(Installation grantline, TestCluster hub) {
    ThreeTenants tenants = ThreeTenants.in(hub);
    GrantlineProcess run = grantline.run(hub, "--write=none");
    try (Browser browser = new Browser(run.url(), downloads)) {
      browser.open("fleet");
      browser.shows(".cluster", "In sync", "just now");
      browser.shows("#freshness", "As of", "Live");
      eventually(
          () ->
              assertThat(browser.text("#content"))
                  .contains("No refusal")
                  .doesNotContain("not been heard"));

      run.freeze();
      hub.delete(tenants.versionGrant());
      assertAged(browser);

      browser.open("map");
      browser.shows(".failure", "No answer", "keeps trying");
      run.thaw();
      browser.shows(".matrix", "1 refused");
      browser.shows("#freshness", "Live");

      run.freeze();
      browser.open("map?namespace=" + tenants.user());
      assertThat(browser.everything())
          .as("rows of the last filter")
          .doesNotContain(tenants.catalog());
      run.thaw();
      browser.shows(".rows", tenants.user());
    }
  }

  @Test
  void aClustersCardAgesWhileItsApiServerFailsOrTheBrokerHangs(TestCluster hub) throws IOException {
    int port = Loopback.freePort();
    try (Installation grantline = new Installation(() -> Loopback.HOST + ":" + port);
        FaultProxy proxy = new FaultProxy(hub)) {
      GrantlineProcess broker =
          grantline.start("broker", "--port", port).awaitLog("Kafka is serving");
      Path kubeconfig =
          new KubeconfigDraft()
              .add(TestCluster.NAME, proxy, hub.tokenWith("grantline-read"))
              .writeFor(grantline);
      GrantlineProcess run =
          grantline.run(hub, "--write=none", "--leader-elect=false", "--kubeconfig=" + kubeconfig);
      try (Browser browser = new Browser(run.url(), downloads)) {
        browser.open("fleet");
        browser.shows(".cluster", "In sync");

        try (ProxyFault unused = proxy.inject(request -> true, ProxyFault.refusal(503))) {
          proxy.endWatches(request -> true);
          browser.shows(".cluster", "Silent", " ago");
          browser.shows(".gaps", "hub has not been heard from since");
          browser.shows(".unwatched", "No refusal on record", "cannot rule it out");
        }
        browser.shows(".cluster", "In sync");

        broker.freeze();
        assertAged(browser);
        broker.thaw();
        browser.shows(".cluster", "In sync", "just now");
      }
    }
  }

  @Test
  void aChangeInAGapHasItsRangeAndTheGapInEveryViewAndDownload(
      Installation grantline, TestCluster hub) {
    ThreeTenants tenants = ThreeTenants.in(hub);
    GrantlineProcess run = grantline.run(hub, "--write=none");
    run.stop();
    hub.delete(tenants.versionGrant());
    run = run.restart().awaitReady();
    try (Browser browser = new Browser(run.url(), downloads)) {
      browser.open("fleet");
      browser.shows(".columns", "between ");
      browser.shows(".gaps", "hub was not watched from");
      browser.press("versions deleted");
      browser.shows(".facts", "between ");
      browser.shows(".gaps", "hub was not watched from");

      for (String view :
          List.of(
              "object?object=Release/app&namespace=" + tenants.provider(),
              "namespace?namespace=" + tenants.catalog(),
              "timeline")) {
        browser.open(view);
        browser.shows(".rows", "between ");
        browser.shows(".gaps", "hub was not watched from");
      }
      browser.press("Download CSV");
      eventually(
          () ->
              assertThat(downloads.resolve("grantline-access.csv"))
                  .content(UTF_8)
                  .contains("until not before,gap", ",Gap: hub was not watched from "));

      browser.open("search?text=came-and-went");
      browser.shows(".unwatched", "cannot rule it out");
      browser.open("revocation?id=unheard-of");
      browser.shows("#content", "Not in the log", "hub was not watched from");
    }
  }

  private static void assertAged(Browser browser) {
    browser.shows("#alerts", "This page has lost touch");
    browser.shows("#freshness", "As of", "Not live");
    browser.shows(".cluster", "Not known", " ago");
    assertThat(browser.text("#content")).doesNotContain("just now", "1 of 1");
    assertThat(browser.text(".cluster")).doesNotContain("In sync");
  }
}
