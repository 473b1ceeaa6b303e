package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import java.io.ByteArrayInputStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** A visit to the page, by keyboard alone. */
@EndToEnd
@NeedsKubernetes
class PageIT {
  private static final String CLUSTER = "<i>hüb&";
  private static final String USER = "<script>document.title=1</script>";
  private static final String TICKET = "<img src=x onerror=alert(1)>";

  private Browser browser;
  private ThreeTenants rollout;

  @Test
  void aRevocationIsSeenLiveAndTracedToItsFix(
      Installation grantline, TestCluster hub, @TempDir Path downloads) {
    rollout = ThreeTenants.in(hub);
    hub.patch(
        rollout.versionGrant(), "{metadata: {annotations: {ticket: '%s'}}}".formatted(TICKET));
    GrantlineProcess run =
        grantline.run(
            hub,
            "--write=none",
            "--auth=kubernetes",
            "--cluster=" + CLUSTER + "=" + TestCluster.NAME,
            "--grant-annotation=ticket",
            "--audit-tokens=" + grantline.file("tokens", CLUSTER + "=webhook"));
    try (Browser opened = new Browser(run.url(), downloads)) {
      browser = opened;
      signIn(hub.tokenWith("grantline-auditor"));
      browser.shows(".cluster", CLUSTER, "In sync");
      browser.shows(".columns", "No revocation on record", "No refusal on record");

      Instant before = Instant.now();
      AuditEvents.post(
          run,
          URLEncoder.encode(CLUSTER, UTF_8),
          "webhook",
          AuditEvents.deletion(USER, rollout.versionGrant(), before));
      hub.delete(rollout.versionGrant());
      browser.shows(".columns", "versions deleted", "1 access ended", USER, TICKET, "may not use");
      assertThat(browser.all("main i, main img, main script")).isEmpty();

      readTheRevocation();
      copyTheFix(hub);
      pickAnInstant(before, downloads);
      readTheMap(before, grantline.records().alerts().get(0).path("time").asString());
      browser.open("timeline?since=yesteryear");
      browser.shows("[role=alert]", "is not a time");
      assertThat(browser.errors()).isEmpty();
      assertThatThrownBy(() -> browser.script("document.body.innerHTML = '<b>'"))
          .hasMessageContaining("TrustedHTML");

      browser.open("fleet");
      browser.press("Sign out");
      signIn(hub.tenantOf(rollout.user()));
      browser.shows(".columns", "No revocation on record");
      browser.open("object?object=Release/app&namespace=" + rollout.provider());
      browser.shows("[role=alert]", "not yours to see");
    }
  }

  private void signIn(String token) {
    browser.open("fleet");
    browser.shows("h1", "Sign in");
    browser.type("wrong", Keys.ENTER);
    browser.shows("[role=alert]", "No cluster accepts this token");
    browser.signIn(token);
    browser.shows("#account", "system:serviceaccount:");
    assertThat(browser.address()).doesNotContain(token);
  }

  private void readTheRevocation() {
    browser.press("versions deleted");
    browser.shows("#content", "Accesses ended (1)", USER, "no new rollouts", "name: versions");
  }

  private void copyTheFix(TestCluster hub) {
    browser.press(rollout.provider() + "/app");
    browser.shows("#content", "False: NotGranted", "The grant that would fix it", USER);
    browser.press("Copy");
    browser.shows("#said", "Copied");
    hub.cluster().apply(new ByteArrayInputStream(browser.clipboard().getBytes(UTF_8)));
    browser.shows("#content", "True: Resolved");
  }

  private void pickAnInstant(Instant before, Path downloads) {
    browser.press("Timeline");
    browser.shows(".lanes", "Release " + rollout.provider() + "/app");
    assertThat(browser.all(".lanes .bar")).hasSize(4);
    assertThat(browser.all(".lanes .bar.ended")).hasSize(1);
    browser.press("1h");
    eventually(() -> assertThat(browser.all(".lanes .gap")).as("before the log began").hasSize(3));
    browser.tabTo("Instant");
    browser.type(Keys.HOME);
    browser.shows("#content", "3 possible accesses at", "was not in the log yet");
    assertThat(browser.address()).contains("at=", "since=1h");

    browser.open("timeline?at=" + before);
    browser.reload();
    browser.shows("#content", "3 accesses at");
    browser.press("Download CSV");
    eventually(
        () ->
            assertThat(downloads.resolve("grantline-access.csv"))
                .content(UTF_8)
                .hasLineCount(4)
                .contains(CLUSTER));
  }

  private void readTheMap(Instant before, String revoked) {
    browser.open("map?at=" + before);
    browser.shows(".rows", "Used", "Unused");
    assertThat(browser.all(".matrix i.Used")).hasSize(3);
    assertThat(browser.all(".matrix i.Unused")).hasSize(1);
    browser.press(rollout.provider() + " to " + rollout.catalog());
    eventually(() -> assertThat(browser.all(".matrix i")).hasSize(1));
    browser.open("map?at=" + revoked);
    browser.shows(".matrix", "1 refused");
  }
}
