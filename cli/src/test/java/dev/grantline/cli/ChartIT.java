package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.Waiting;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.gate.tree.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The Helm chart, held to the real helm, API server and command-line parser. */
@EndToEnd
class ChartIT {
  static final String CHART = "deploy/helm/grantline";
  private static final String FIXTURES = "cli/src/test/resources/chart/";

  private static final Pattern FILE = Pattern.compile("/etc/grantline/[\\w-]+");

  private static final String ONE_POD = "--set=cluster=hub";
  private static final String CENTRE =
      "--set=roles={topology,serve},kafka.servers=k:9092,monitoring.enabled=true";
  private static final String EDGE =
      "--set=roles={bridge,sink},cluster=edge,kafka.servers=k:9092,monitoring.enabled=true,http.auditTokensSecret=tokens,http.tlsSecret=tls";
  private static final String REMOTE = "--set=kubeconfigSecret=fleet,http.auth=kubernetes";
  private static final String EVERYTHING = "--values=" + FIXTURES + "everything.yaml";
  static final List<String> LAYOUTS = List.of(ONE_POD, CENTRE, EDGE, REMOTE, EVERYTHING);

  @ParameterizedTest
  @FieldSource("LAYOUTS")
  void itLintsAndEveryPodHasACommandLineThatParsesAndTheFilesThatItNames(String layout) {
    ExternalPrograms.succeed("helm", "lint", "--strict", CHART, layout);

    assertThat(render(layout).stream().flatMap(object -> object.findParents("args").stream()))
        .isNotEmpty()
        .allSatisfy(
            container -> {
              assertThat(CommandLines.variablesTakenBy(container.path("args")))
                  .containsAll(container.path("env").findValuesAsString("name"));
              List<String> mounts = container.path("volumeMounts").findValuesAsString("mountPath");
              assertThat(
                      FILE.matcher(container.path("args") + " " + container.path("env")).results())
                  .allSatisfy(directory -> assertThat(mounts).contains(directory.group()));
            });
  }

  @ParameterizedTest
  @FieldSource("LAYOUTS")
  @NeedsKubernetes
  void theApiServerAcceptsItUnderTheRestrictedPodStandard(
      String layout, TestCluster hub, Installation grantline) {
    String as = "--kubeconfig=" + hub.kubeconfig();
    String namespace = hub.namespace("chart");
    hub.cluster()
        .client()
        .namespaces()
        .withName(namespace)
        .patch(
            "{\"metadata\": {\"labels\": {\"pod-security.kubernetes.io/warn\": \"restricted\"}}}");
    hub.cluster().apply(getClass().getResourceAsStream("/chart/monitoring-crds.yaml"));
    Waiting.eventually(
        () ->
            assertThat(hub.cluster().client().raw("/apis/monitoring.coreos.com/v1"))
                .contains("servicemonitors", "prometheusrules"));
    String manifests = ExternalPrograms.succeed("helm", "template", CHART, "-n", namespace, layout);

    String accepted =
        ExternalPrograms.succeed(
            "kubectl",
            "create",
            as,
            "--dry-run=server",
            "--validate=strict",
            "--warnings-as-errors",
            "--filename=" + grantline.file("manifests.yaml", manifests));

    assertThat(accepted.lines()).hasSameSizeAs(documents(manifests));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run      | ''                      | read write-status | lead
          run      | write=none              | read              | ''
          run      | write=all,tenants.enabled=true,http.auth=kubernetes | read read-tenants review write-all write-status write-tenants | lead
          run      | kubeconfigSecret=fleet  | ''                | ''
          bridge   | write=all,tenants.enabled=true | read read-tenants | lead
          sink     | write=all               | read write-status write-all | lead
          sink     | tenants.enabled=true    | read read-tenants write-status | lead
          sink     | expireGrants=true       | read write-status expire | lead
          notify   | receiverSecret=chat     | ''                | ''
          topology | write=all               | ''                | ''
          serve    | write=all               | ''                | ''
          serve    | http.auth=kubernetes    | review           | ''
          run      | apis={gateway}          | read-gateway      | ''
          run      | apis={solar,gateway}    | read read-gateway write-status | lead
          sink     | apis={solar,gateway}    | read write-status | lead
          """)
  void eachRoleHasExactlyItsRulesFromRbacYaml(
      String role, String settings, String everywhere, String inItsNamespace) throws IOException {
    List<JsonNode> objects =
        render("--set=cluster=hub,kafka.servers=k:9092,roles={%s},%s".formatted(role, settings));

    assertThat(granted(objects, "ClusterRole", role))
        .containsExactlyInAnyOrderElementsOf(rulesOf(everywhere));
    assertThat(granted(objects, "Role", role))
        .containsExactlyInAnyOrderElementsOf(rulesOf(inItsNamespace));
    assertThat(objects.stream().flatMap(o -> o.findValues("automountServiceAccountToken").stream()))
        .extracting(JsonNode::asBoolean)
        .containsExactly(!everywhere.isEmpty());
  }

  @Test
  void onlyTheSinkMayBindRolesAndOnlyThoseListed() {
    List<JsonNode> objects = render(EVERYTHING);

    assertThat(rightsOverRbac(objects, "sink"))
        .containsExactlyInAnyOrder(
            "[list,watch] [rolebindings] ",
            "[create,patch,delete] [rolebindings] ",
            "[bind] [clusterroles] [solar-tenant,system:viewer]");
    assertThat(rightsOverRbac(objects, "bridge")).containsExactly("[list,watch] [rolebindings] ");
  }

  @Test
  void eachHalfOfAFleetGetsTheAlertsOnItsOwnMetricsWithLinksToTheRunbook() throws IOException {
    JsonNode groups = read(CHART + "/files/alerts.yaml").get(0).path("groups");

    assertThat(alerts(CENTRE)).containsExactly(groups.get(0), groups.get(1));
    assertThat(alerts(EDGE)).containsExactly(groups.get(1), groups.get(2));
    assertThat(alerts(EVERYTHING).findValuesAsString("runbook_url"))
        .hasSameSizeAs(groups.findValues("alert"))
        .allMatch(url -> url.startsWith("https://wiki.example/runbook?a=1&b=2#grantline"));
  }

  @Test
  void itsVersionIsTheBuilds() throws IOException {
    assertThat(read(CHART + "/Chart.yaml").get(0).path("appVersion").asString())
        .isEqualTo(Poms.version());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cluster=                                          | --set cluster=NAME
          roles={run,sink}                                  | either it or them
          roles={bridge}                                    | kafka.servers=HOST:PORT
          roles={notify},kafka.servers=k:1                  | set receiverSecret
          run.replicas=2                                    | run is one pod
          run.storage=                                      | would lose the log
          tenants.bindRoles={view}                          | tenants.enabled=true
          roles={bridge},kafka.servers=k:1,write=none,bridge.replicas=2 | holds no Lease
          kafka.server=k:9092                               | server
          """)
  void aMistakeInTheValuesIsRefused(String mistake, String remedy) {
    Programs.Outcome outcome =
        ExternalPrograms.run("helm", "template", CHART, ONE_POD, "--set=" + mistake);

    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.complaint()).contains(remedy);
  }

  private static JsonNode alerts(String layout) {
    return ofKind(render(layout), "PrometheusRule").findAny().orElseThrow().at("/spec/groups");
  }

  private static Stream<String> rightsOverRbac(List<JsonNode> objects, String role) {
    return granted(objects, "ClusterRole", role).stream()
        .filter(rule -> rule.at("/apiGroups/0").asString().equals("rbac.authorization.k8s.io"))
        .map(r -> r.path("verbs") + " " + r.path("resources") + " " + r.path("resourceNames"))
        .map(text -> text.replace("\"", ""));
  }

  /** The rules that bindings of a kind give to the account that a role's pods run as. */
  private static List<JsonNode> granted(List<JsonNode> objects, String kind, String role) {
    JsonNode account =
        objects.stream()
            .map(object -> object.at("/spec/template/spec"))
            .filter(pod -> pod.at("/containers/0/args/0").asString("").equals(role))
            .findAny()
            .orElseThrow()
            .path("serviceAccountName");
    List<JsonNode> bound =
        ofKind(objects, kind + "Binding")
            .filter(binding -> binding.at("/subjects/0/name").equals(account))
            .map(binding -> binding.at("/roleRef/name"))
            .toList();
    return ofKind(objects, kind)
        .filter(object -> bound.contains(object.at("/metadata/name")))
        .flatMap(object -> object.path("rules").valueStream())
        .toList();
  }

  private static List<JsonNode> rulesOf(String roles) throws IOException {
    List<JsonNode> rules = new ArrayList<>();
    for (String name : Splitter.on(' ').omitEmptyStrings().split(roles)) {
      read("deploy/rbac.yaml").stream()
          .filter(role -> role.at("/metadata/name").asString().equals("grantline-" + name))
          .findAny()
          .orElseThrow()
          .path("rules")
          .forEach(rules::add);
    }
    return rules;
  }

  private static Stream<JsonNode> ofKind(List<JsonNode> objects, String kind) {
    return objects.stream().filter(object -> object.path("kind").asString().equals(kind));
  }

  private static List<JsonNode> render(String values) {
    return documents(ExternalPrograms.succeed("helm", "template", CHART, values));
  }

  private static List<JsonNode> read(String path) throws IOException {
    return documents(Files.readString(Installation.ROOT.resolve(path)));
  }

  static List<JsonNode> documents(String yaml) {
    return Streams.stream(new Yaml().loadAll(yaml))
        .<JsonNode>map(JsonMapper.shared()::valueToTree)
        .toList();
  }
}
