package dev.grantline.cli.harness;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.schemas.Kind;
import java.io.ByteArrayInputStream;

/** Gateway API's objects, and stand-ins for its CRDs that keep any field. */
public final class GatewayDrafts {
  private static final String GROUP = Kind.GATEWAY.group();

  private GatewayDrafts() {}

  /** A route called web, to the Services cards and ledger. */
  public static ObjectDraft route(Kind kind, String namespace, String backends) {
    return new ObjectDraft(kind, namespace, "web")
        .with(
            "/spec/rules",
            "[{backendRefs: [{namespace: '%1$s', name: 'cards'}, {namespace: '%1$s', name: 'ledger'}]}]"
                .formatted(backends));
  }

  public static ObjectDraft grant(String namespace, String name, String from, String to) {
    return new ObjectDraft(Kind.GATEWAY_REFERENCE_GRANT, namespace, name)
        .with(
            "/spec/from",
            "[{group: '%1$s', kind: 'HTTPRoute', namespace: '%2$s'}, {group: '%1$s', kind: 'TCPRoute', namespace: '%2$s'}]"
                .formatted(GROUP, from))
        .with("/spec/to", "[" + to + "]");
  }

  public static void install(TestCluster hub, Kind kind, String version) {
    String crd =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: %1$s.%2$s
          annotations: {api-approved.kubernetes.io: "unapproved, a stand-in for tests"}
        spec:
          group: %2$s
          scope: Namespaced
          names: {plural: %1$s, kind: %3$s}
          versions:
          - name: %4$s
            served: true
            storage: true
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
        """
            .formatted(kind.plural(), GROUP, kind, version);
    hub.cluster().apply(new ByteArrayInputStream(crd.getBytes(UTF_8)));
    eventually(
        () ->
            assertThat(
                    hub.cluster()
                        .client()
                        .raw("/apis/%s/%s/%s".formatted(GROUP, version, kind.plural())))
                .isNotNull());
  }
}
