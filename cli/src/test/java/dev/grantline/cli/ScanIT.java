package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@EndToEnd
@NeedsKubernetes
class ScanIT {
  private Installation grantline;
  private TestCluster hub;
  private String catalog;
  private String user;
  private String stranger;

  @BeforeEach
  void fill(Installation installation, TestCluster cluster) {
    grantline = installation.set("GRANTLINE_KAFKA", "");
    hub = cluster;
    catalog = hub.namespace("catalog");
    user = hub.namespace("user");
    stranger = hub.namespace("stranger");
    ObjectId version = Kind.COMPONENT_VERSION.id(catalog, "v1");
    hub.create(grant(catalog, "used", Kind.COMPONENT_VERSION, user, Kind.RELEASE));
    hub.create(grant(catalog, "idle", Kind.TARGET, "nobody", Kind.PROFILE));
    hub.create(release(user, "app", version));
    hub.create(release(stranger, "app", version));
  }

  @Test
  void theRightToListIsEnoughAndOnlyAFlagMakesAFindingFail() {
    grantline.set("KUBECONFIG", hub.kubeconfigWith("grantline-scan").toString());

    eventually(
        () ->
            assertThat(states(scan("-o=json").json()))
                .isEqualTo(Map.of(user, "Used", "nobody", "Unused", stranger, "Refused")));
    assertThat(scan().succeeded())
        .containsPattern(
            "Refused +Release in " + stranger + " +ComponentVersion in " + catalog + " +- +1 +app")
        .contains("ProfileWithoutBinding in hub: ReferenceGrant " + catalog + "/idle");
    assertThat(scan("-o=csv").succeeded()).hasLineCount(4);
    assertThat(scan("--fail-on=refused").status()).isOne();
    assertThat(scan("--fail-on=findings").status()).isOne();
    assertThat(scan("--fail-on=refused,unused,findings", "--grant=used").status()).isZero();
    assertThat(scan("--grant=usde").err()).contains("nothing matches the filters");
    assertThat(scan("-o=yaml").error()).contains("table, json or csv");
  }

  @Test
  void whatCannotBeListedIsNamedAndTheRestIsStillReported() throws IOException {
    String admin = Files.readString(hub.kubeconfig());
    String closed =
        admin
            .replace(TestCluster.NAME, "closed")
            .replaceFirst(
                "https://[^\\s\"]+", "https://" + Loopback.HOST + ":" + Loopback.freePort());
    grantline.set("KUBECONFIG", hub.kubeconfig() + ":" + grantline.file("closed", closed));

    CommandResult fleet = scan("--all-contexts", "-o=json");
    CommandResult forbidden = scan("--kubeconfig=" + hub.kubeconfigWith());

    assertThat(fleet.status()).isEqualTo(2);
    JsonNode answer = JsonMapper.shared().readTree(fleet.out());
    assertThat(states(answer)).hasSize(3);
    assertThat(answer.at("/unread/0/kinds")).hasSize(9);
    assertThat(fleet.err()).contains(" in closed. ", "cannot be reached");
    assertThat(forbidden.status()).isEqualTo(2);
    assertThat(forbidden.err()).contains("could not list ReferenceGrant in hub", "403");
  }

  private CommandResult scan(String... flags) {
    return grantline.command(
        Stream.concat(Stream.of("scan", "-n", catalog), Stream.of(flags)).toArray());
  }

  private static Map<String, String> states(JsonNode answer) {
    return answer
        .path("items")
        .valueStream()
        .collect(
            toMap(
                item -> item.at("/from/namespace").asString(),
                item -> item.path("state").asString()));
  }
}
