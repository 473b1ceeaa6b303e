package dev.grantline.cli.api;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GatewayDrafts;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.SolarObjects;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/**
 * Each view over two clusters that have a little of everything. Pictures of all views are left in
 * {@code target/screenshots}.
 */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class PageViewsIT {
  private static final int TEAMS = 70;
  private static final String SITE = "plant-north";

  @TempDir static Path downloads;
  private static DisposableCluster cluster;
  private static TestCluster hub;
  private static Browser browser;
  private static ThreeTenants tenants;
  private static String payments;
  private static String revocation;
  private static JsonNode opening;

  @BeforeAll
  static void start(Installation grantline) throws IOException {
    cluster = new DisposableCluster();
    hub = cluster.hub();
    hub.cluster()
        .apply(Files.newInputStream(Installation.ROOT.resolve("deploy/crds/granttemplates.yaml")));
    GatewayDrafts.install(hub, Kind.GATEWAY_REFERENCE_GRANT, "v1beta1");
    GatewayDrafts.install(hub, Kind.HTTP_ROUTE, "v1");
    tenants = ThreeTenants.in(hub);
    hub.patch(
        tenants.registryGrant(),
        "{metadata: {annotations: {'grantline.dev/expires-at': '%s'}}}"
            .formatted(Instant.now().plus(Duration.ofHours(5))));
    grantline
        .start("ingest", "--cluster", SITE, grantline.file("dump.json", teams()))
        .awaitExit()
        .succeeded();
    GrantlineProcess run =
        grantline.run(
            hub,
            "--write=all",
            "--api=solar,gateway",
            "--audit-tokens=" + grantline.file("tokens", "hub=webhook"));
    holdATemplate();
    openOneService(grantline);
    AuditEvents.post(
        run,
        TestCluster.NAME,
        "webhook",
        AuditEvents.deletion("alice", tenants.versionGrant(), Instant.now()));
    hub.delete(tenants.versionGrant());
    eventually(() -> assertThat(grantline.records().alerts()).hasSize(1));
    revocation = grantline.records().alerts().get(0).path("id").asString();
    browser = new Browser(run.url(), downloads);
  }

  @AfterAll
  static void stop() throws IOException {
    browser.close();
    cluster.close();
  }

  @Test
  void fleetPutsWhatNeedsAttentionFirstAndCanBeFiltered() {
    browser.open("fleet");
    browser.shows(
        "#content",
        "Templates that are held",
        "TooManyTenantsDropped",
        "Grants that expire",
        "Within a day");
    assertThat(browser.text(".cluster bdi").lines())
        .as("the most refusals first")
        .containsExactly(SITE, TestCluster.NAME);

    browser.tabTo("match");
    browser.type("HU", Keys.ENTER);
    eventually(() -> assertThat(browser.text(".cluster bdi")).isEqualTo(TestCluster.NAME));
    assertThat(browser.text(".columns")).doesNotContain(SITE);
  }

  @Test
  void everyUnusedAndRefusedPermissionOfManyTenantsIsOnTheMap() {
    browser.open("map?cluster=" + SITE);
    browser.shows(".matrix", "team-00 … team-02", "team-69");
    assertThat(sumOnTheMap("refused")).isEqualTo(TEAMS / 10);
    assertThat(sumOnTheMap("unused")).isEqualTo(TEAMS / 10);

    browser.press("team-66 … team-68 to library-7");
    browser.shows(".rows", "Unused", "Release in team-67");
    browser.all(".matrix tbody th a").get(0).sendKeys(Keys.ENTER);
    browser.shows("#content", "What team-67 reaches", "ComponentVersion in library-7");
  }

  @Test
  void showingTheSameAddressAgainAsksAgain() {
    browser.open("map?namespace=" + payments);
    browser.shows(".rows", "Refused");
    browser.script("document.querySelector('.matrix').wasShownBefore = true");
    browser.press("Show");
    browser.shows(".rows", "Refused");
    assertThat(browser.script("return document.querySelector('.matrix').wasShownBefore")).isNull();
  }

  @Test
  void aLongListGrowsOnRequest() {
    browser.open("map?state=Used&cluster=" + SITE);
    browser.shows(".rows", "Used");
    assertThat(browser.all(".rows tbody tr")).hasSize(25);
    browser.all(".panel .more button").get(0).sendKeys(Keys.ENTER);
    eventually(() -> assertThat(browser.all(".rows tbody tr")).hasSize(TEAMS - TEAMS / 5));
  }

  @Test
  void theSearchBoxFindsEachSortOfThingByKeyboard() {
    search("NORTH", "Cluster", SITE);
    search("team-42", "Namespace", "team-42");
    search("release/app", "Object", tenants.provider() + "/app");
    search("ledger", "Object", "Service " + payments + "/ledger");
    search("regis", "Grant", tenants.provider() + "/registries");
    search(revocation, "Revocation", tenants.catalog() + "/versions");
    search(opening.path("id").asString(), "Opening", payments + "/cards-only");
    browser.press("cards-only");
    browser.shows("#content", "cards-only created", "Permission opened", "/web");
  }

  @Test
  void aNamespaceShowsBothDirectionsItsChangesAndItsReview() throws IOException {
    browser.open("namespace?namespace=" + tenants.catalog());
    browser.shows("#content", "Who may reach into", "Refused", "Closed", "by alice");
    browser.open("namespace?namespace=" + tenants.user());
    browser.shows(
        "#content", "Registry in " + tenants.provider(), "Within a day", "Safe to remove");

    browser.press("Download review");
    Path archive = downloads.resolve("review-" + tenants.user() + ".zip");
    eventually(() -> assertThat(archive).exists());
    try (FileSystem review = FileSystems.newFileSystem(archive)) {
      byte[] page = Files.readAllBytes(review.getPath("report.html"));
      assertThat(new String(page, UTF_8))
          .contains("Access review of the namespace " + tenants.user(), "was not in the log yet");
      assertThat(Files.readString(review.getPath("SHA256SUMS")))
          .contains(Hashing.sha256().hashBytes(page) + "  report.html");
    }
  }

  @Test
  void aNotificationsLinkLeadsToTheGrantThatNamesOneServiceAndItsRoute() {
    browser.open(openingLink());
    browser.shows("#content", "Service " + payments + "/cards (this object only)");
    browser.press("/web");
    browser.shows("#content", "Granted by cards-only", "name: ledger");
  }

  @Test
  void everyViewIsAccessibleAndFitsALaptopAndAPhoneInLightAndDark() throws IOException {
    Map<String, String> views =
        ImmutableMap.<String, String>builder()
            .put("fleet", "fleet")
            .put("timeline", "timeline?cluster=hub")
            .put("map", "map?cluster=hub")
            .put("map-grouped", "map")
            .put("namespace", "namespace?cluster=hub&namespace=" + tenants.provider())
            .put("object", "object?object=Release/app&namespace=" + tenants.provider())
            .put("revocation", "revocation?id=" + revocation)
            .put("opening", openingLink())
            .put("search", "search?text=er")
            .put("empty", "map?cluster=hub&namespace=nowhere")
            .put("unwatched", "timeline?cluster=hub&since=2d&until=1d")
            .put("failed", "timeline?since=yesteryear")
            .buildOrThrow();
    SoftAssertions softly = new SoftAssertions();
    for (Map.Entry<String, String> view : views.entrySet()) {
      browser.open(view.getValue());
      browser.shows("#freshness", "As of");
      for (int width : List.of(390, 1280)) {
        for (String scheme : List.of("dark", "light")) {
          String name = view.getKey() + "-" + width + "-" + scheme;
          browser.emulate(width, scheme);
          browser.photograph(Path.of("target/screenshots", name + ".png"));
          softly
              .assertThat(
                  browser.script("return document.documentElement.scrollWidth <= innerWidth"))
              .as("%s fits", name)
              .isEqualTo(true);
          // Each width and each scheme once.
          if ((width == 390) == scheme.equals("dark")) {
            softly.assertThat(browser.accessibilityViolations()).as(name).isEmpty();
          }
        }
      }
    }
    softly.assertThat(browser.errors()).isEmpty();
    softly.assertAll();
  }

  private static void search(String text, String... found) {
    browser.open("object");
    browser.shows("h1", "Object");
    browser.type("/", text, Keys.ENTER);
    browser.shows("h1", "Search");
    browser.shows(".rows", found);
  }

  private static int sumOnTheMap(String state) {
    return Pattern.compile("(\\d+) " + state)
        .matcher(
            (String)
                browser.script(
                    "return [...document.querySelectorAll('.matrix td a')].map((it) => it.title).join()"))
        .results()
        .mapToInt(match -> Integer.parseInt(match.group(1)))
        .sum();
  }

  /** As a notification writes it. */
  private static String openingLink() {
    return "opening?cluster=hub&grant=%s&time=%s&sequence=%d"
        .formatted(
            URLEncoder.encode(opening.path("subject").asString(), UTF_8),
            opening.path("time").asString(),
            opening.at("/data/sequence").asLong());
  }

  /** Of every ten teams, one has no grant and one no Release. */
  private static String teams() {
    List<ObjectDraft> objects = new ArrayList<>();
    for (int n = 0; n < TEAMS; n++) {
      String team = "team-%02d".formatted(n);
      String library = "library-" + n % 10;
      if (n % 10 != 3) {
        objects.add(SolarObjects.grant(library, team, Kind.COMPONENT_VERSION, team, Kind.RELEASE));
      }
      if (n % 10 != 7) {
        objects.add(SolarObjects.release(team, "shop", Kind.COMPONENT_VERSION.id(library, "v1")));
      }
    }
    return objects.stream().map(ObjectDraft::json).toList().toString();
  }

  private static void holdATemplate() {
    String team = hub.namespace("team");
    hub.patch(
        Kind.NAMESPACE.id("", tenants.catalog()),
        "{metadata: {labels: {'%s': 'true'}}}".formatted(Names.CONSENT));
    ObjectId template =
        hub.create(
            new ObjectDraft(Kind.GRANT_TEMPLATE, "", "teams")
                .with(
                    "/spec",
                    """
        {maxTenantsDropped: 0, tenants: {names: ['%s']},
         grants: [{name: '${tenant}', namespace: '%s', from: [{kind: 'Release', namespace: '${tenant}'}], to: [{kind: 'ComponentVersion'}]}]}
        """
                        .formatted(team, tenants.catalog())));
    hub.await(template, "Ready", "Generated");
    hub.patch(template, "{spec: {tenants: {names: ['mistyped']}}}");
    hub.await(template, "Held", "TooManyTenantsDropped");
  }

  private static void openOneService(Installation grantline) {
    String shop = hub.namespace("shop");
    payments = hub.namespace("payments");
    hub.create(GatewayDrafts.route(Kind.HTTP_ROUTE, shop, payments));
    eventually(
        () ->
            assertThat(grantline.command("audit", "events", "-n", shop).out())
                .contains("HTTPRoute"));
    hub.create(
        GatewayDrafts.grant(
            payments, "cards-only", shop, "{group: '', kind: 'Service', name: 'cards'}"));
    eventually(() -> assertThat(grantline.records().openings()).hasSize(2));
    opening = grantline.records().openings().get(1);
  }
}
