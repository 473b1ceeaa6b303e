package dev.grantline.cli.api;

import static dev.grantline.cli.harness.SolarObjects.componentVersion;
import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.profile;
import static dev.grantline.cli.harness.SolarObjects.release;
import static dev.grantline.cli.harness.SolarObjects.target;
import static dev.grantline.cli.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.stream.Stream;

/**
 * A tenant who may list grants in one namespace. All that it must not learn has "secret" in its
 * name, and some of that lies in the namespaces that it does have dealings with.
 */
final class HiddenNamespaces {
  static final String SITE = "secret-site";

  final GrantlineProcess run;
  final ThreeTenants ours;
  final String rival;
  final String closed;
  final String ownRevocation;
  final String rivalRevocation;
  final String tenantToken;
  final String auditorToken;
  final ApiCaller tenant;
  final ApiCaller auditor;

  /** Starts a server with sign-in, and returns once it has logged both revocations. */
  HiddenNamespaces(Installation grantline, TestCluster hub) {
    ours = ThreeTenants.in(hub);
    rival = hub.namespace("secret");
    closed = hub.namespace("closed");
    String own = ours.provider();
    ObjectId version = hub.create(componentVersion(ours.catalog(), "secret-version"));
    hub.create(release(rival, "secret-app", version));
    hub.create(
        target(rival, "secret-target", ours.registry())
            .with("/spec/renderRegistryRef", "{name: 'secret-registry'}"));
    hub.create(profile(own, "everywhere", ours.release()));
    hub.create(release(own, "hopeful", hub.create(componentVersion(closed, "there"))));
    hub.create(release(own, "hopeless", Kind.COMPONENT_VERSION.id(closed, "gone")));
    hub.create(
        grant(closed, "secret-near-miss", Kind.COMPONENT_VERSION, rival, Kind.RELEASE)
            .with("/metadata/annotations", "{'grantline.dev/expires-at': '2999-01-01T00:00:00Z'}"));
    ObjectId theirs =
        hub.create(grant(ours.catalog(), "secret-grant", Kind.TARGET, rival, Kind.PROFILE));
    hub.patch(
        ours.versionGrant(),
        "{metadata: {annotations: {ticket: 'secret-ticket'}}, spec: {from: [%s, %s]}}"
            .formatted(releasesOf(own), releasesOf(rival)));

    // Another cluster, with namespaces of the same names.
    Stream<ObjectDraft> site =
        Stream.of(
            release(own, "secret-twin", ours.version()),
            grant(ours.catalog(), "secret-twin", Kind.COMPONENT_VERSION, own, Kind.RELEASE));
    GrantlineProcess ingest =
        grantline.start(
            "ingest",
            "--cluster",
            SITE,
            grantline.file("site.json", site.map(ObjectDraft::json).toList().toString()));
    tenantToken = hub.tenantOf(own);
    auditorToken = hub.tokenWith("grantline-auditor");
    run =
        grantline.run(
            hub,
            "--write=none",
            "--auth=kubernetes",
            "--grant-annotation=ticket",
            "--kubeconfig=" + hub.kubeconfigWith("grantline-read", "grantline-review"));
    ingest.awaitExit().succeeded();
    tenant = ApiCaller.of(run).hasty().bearing(tenantToken);
    auditor = tenant.bearing(auditorToken);
    hub.delete(ours.versionGrant());
    hub.delete(theirs);
    eventually(() -> assertThat(auditor.items("revocations")).hasSize(2));
    rivalRevocation = auditor.items("revocations").get(0).path("id").asString();
    ownRevocation = auditor.items("revocations").get(1).path("id").asString();
  }

  private static String releasesOf(String namespace) {
    return "{group: '%s', kind: 'Release', namespace: '%s'}".formatted(Kind.GROUP, namespace);
  }
}
