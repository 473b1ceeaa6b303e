package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.ProxyFault.refusal;
import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.registry;
import static dev.grantline.cli.harness.SolarObjects.target;
import static dev.grantline.cli.harness.Waiting.eventually;
import static dev.grantline.schemas.avro.Change.ENDED;
import static dev.grantline.schemas.avro.Change.GRANTED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.grantline.cli.NeedsKubernetes;
import dev.grantline.cli.harness.DisposableCluster;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.FaultProxy;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.KubeconfigDraft;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.ProxyFault;
import dev.grantline.cli.harness.StoredObject;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.gate.tree.Programs;
import dev.grantline.kube.Api;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.Kubeconfig;
import dev.grantline.kube.ReferenceField;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Spelling;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** SolAr goes from the flat to the nested spelling, and drops the namespaces that it had stored. */
@EndToEnd
@NeedsKubernetes
@Tag("slow")
class SolarUpgradeIT {
  private static final String TO_FLAT =
      """
      [{"op": "move", "from": "%1$s/%2$s/properties/namespace", "path": "%1$s/%3$s"}]""";
  private static final String TO_NESTED =
      """
      [{"op": "move", "from": "%1$s/%3$s", "path": "%1$s/%2$s/properties/namespace"}]""";

  @Test
  void anUpgradeThatEndsNoWatchIsNoticedAndBindingsAreWrittenInTheNewSpelling(
      Installation grantline) throws IOException {
    try (DisposableCluster cluster = new DisposableCluster();
        FaultProxy proxy = new FaultProxy(cluster.hub())) {
      TestCluster hub = cluster.hub();
      respell(hub, TO_FLAT, Spelling.FLAT);
      String catalog = hub.namespace("catalog");
      String provider = hub.namespace("provider");
      String user = hub.namespace("user");
      hub.create(grant(catalog, "versions", Kind.COMPONENT_VERSION, provider, Kind.RELEASE));
      hub.create(grant(user, "targets", Kind.TARGET, provider, Kind.PROFILE, Kind.RELEASE_BINDING));
      hub.create(componentVersion(catalog, "v1"));
      hub.create(target(user, "east", hub.create(registry(user, "charts"))));
      ObjectId release =
          hub.create(
              new ObjectDraft(Kind.RELEASE, provider, "app")
                  .with(
                      "/spec",
                      "{componentVersionRef: {name: 'v1'}, componentVersionNamespace: '%s'}"
                          .formatted(catalog)));
      hub.create(profile(provider, "all", release));
      String token =
          hub.tokenWith("grantline-read", "grantline-write-status", "grantline-write-all");
      Path kubeconfig =
          new KubeconfigDraft().add(TestCluster.NAME, proxy, token).writeFor(grantline);
      GrantlineProcess run =
          grantline
              .withShortWatches()
              .run(hub, "--write=all", "--leader-elect=false", "--kubeconfig=" + kubeconfig);
      ExpectedOutcome aftermath = new ExpectedOutcome(grantline, hub).withBindings();
      aftermath.settles();
      StoredObject flat = onlyBinding(hub, provider);
      assertThat(flat.at("/spec/targetNamespace")).isEqualTo(user);

      // As in a rolling upgrade, where the old server lets its watches run out. The old binding
      // is kept a while, so that its replacement does not take its name.
      try (ProxyFault unused = proxy.inject(call -> call.method().equals("DELETE"), refusal(503))) {
        try (ProxyFault unusedToo =
            proxy.inject(ProxyFault.Request::isWatch, ProxyFault.Passage.RUNS_OUT)) {
          respell(hub, TO_NESTED, Spelling.NESTED);
          run.awaitLog("has changed how it spells references");
        }
        eventually(
            () ->
                assertThat(hub.list(Kind.RELEASE_BINDING, provider))
                    .extracting(binding -> binding.reason("TargetResolved"))
                    .containsExactlyInAnyOrder("NotFound", "Resolved"));
      }

      aftermath.history(release, GRANTED, ENDED).history(flat.id(), GRANTED, ENDED).settles();
      assertThat(hub.get(release).reason("ComponentVersionResolved")).isEqualTo("NotFound");
      assertThat(onlyBinding(hub, provider).at("/spec/targetRef/namespace")).isEqualTo(user);

      applyRepairs(grantline, hub);
      aftermath.then(List.of(release), GRANTED).holds();
    }
  }

  /** As in {@code grantline migrate --live | sh}. */
  private static void applyRepairs(Installation grantline, TestCluster hub) {
    Programs programs = ExternalPrograms.require("kubectl");
    Path kubectl = programs.find("kubectl").orElseThrow();
    ProcessBuilder shell =
        new ProcessBuilder("/bin/sh", "-ec", grantline.command("migrate", "--live").succeeded());
    shell.environment().put("PATH", kubectl.getParent().toString());
    shell.environment().put("KUBECONFIG", hub.kubeconfig().toString());
    shell.environment().put("KUBECACHEDIR", grantline.path("kubectl").toString());
    Programs.Outcome outcome = programs.run(shell);
    assertThat(outcome.text().lines())
        .as(outcome.complaint())
        .containsExactly("release." + Kind.GROUP + "/app patched");
  }

  private static StoredObject onlyBinding(TestCluster hub, String namespace) {
    List<StoredObject> bindings = hub.list(Kind.RELEASE_BINDING, namespace);
    assertThat(bindings).hasSize(1);
    return bindings.get(0);
  }

  private static void respell(TestCluster hub, String patch, Spelling spelling) {
    String spec = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";
    for (Kind kind :
        List.of(Kind.RELEASE, Kind.TARGET, Kind.REGISTRY_BINDING, Kind.RELEASE_BINDING)) {
      ReferenceField field = ReferenceField.of(kind).get(0);
      hub.cluster()
          .client()
          .apiextensions()
          .v1()
          .customResourceDefinitions()
          .withName(kind.plural() + "." + Kind.GROUP)
          .patch(
              PatchContext.of(PatchType.JSON),
              patch.formatted(spec, field.field(), field.flatNamespace()));
    }
    try (Api api =
        new Cluster(TestCluster.NAME, new Kubeconfig(hub.kubeconfig()), TestCluster.NAME)
            .connect()) {
      // A new server takes a moment to publish any schema.
      eventually(() -> assertThatCode(() -> Discovery.spelling(api)).doesNotThrowAnyException());
      eventually(() -> assertThat(Discovery.spelling(api)).isEqualTo(spelling));
    }
  }
}
