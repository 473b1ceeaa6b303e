package dev.grantline.kube.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ToEntries;
import dev.grantline.schemas.internal.UnreadableMark;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReferenceReaderTest {
  @Test
  void aRouteRefersToItsBackendsAndThoseOfItsFiltersAndToEachOnce() {
    assertThat(
            referents(
                Kind.HTTP_ROUTE,
                """
            {'parentRefs': [{'name': 'edge', 'namespace': 'infra'}], 'rules': [
              {'backendRefs': [{'name': 'a', 'namespace': 'pay', 'port': 80},
                               {'name': 'b', 'filters': [{'requestMirror': {'backendRef': {'name': 'c', 'namespace': 'pay'}}}]}],
               'filters': [{'type': 'URLRewrite'}, {'externalAuth': {'backendRef': {'name': 'd', 'namespace': 'auth'}}}]},
              {'backendRefs': [{'name': 'a', 'namespace': 'pay', 'group': '', 'kind': 'Service', 'port': 443},
                               {'name': 'e', 'group': 'example.com', 'kind': 'Bucket'}]}]}"""))
        .containsExactlyInAnyOrder(
            "Service./pay/a/",
            "Service./shop/b/",
            "Service./pay/c/",
            "Service./auth/d/",
            "Bucket.example.com/shop/e/");
  }

  @Test
  void aRouteOfAMeshNeedsNoGrantUnlessAGatewayServesItToo() {
    String spec =
        "{'parentRefs': [{'group': '', 'kind': 'Service', 'name': 'a'}%s], 'rules': [{'backendRefs': [{'name': 'a', 'namespace': 'pay'}]}]}";

    assertThat(referents(Kind.HTTP_ROUTE, spec.formatted(""))).isEmpty();
    assertThat(referents(Kind.HTTP_ROUTE, spec.formatted(", {'name': 'edge'}")))
        .containsExactly("Service./pay/a/");
  }

  @Test
  void aGatewayRefersToItsCertificates() {
    assertThat(
            referents(
                Kind.GATEWAY,
                """
            {'listeners': [{'tls': {'certificateRefs': [{'name': 'a', 'namespace': 'certs'}]}}, {'name': 'plain'}],
             'tls': {'backend': {'clientCertificateRef': {'name': 'b', 'namespace': 'certs'}},
                     'frontend': {
                       'default': {'validation': {'caCertificateRefs': [{'group': '', 'kind': 'ConfigMap', 'name': 'c'}]}},
                       'perPort': [{'tls': {'validation': {'caCertificateRefs': [{'group': '', 'kind': 'Secret', 'name': 'd'}]}}}]}}}"""))
        .containsExactly(
            "Secret./certs/a/", "Secret./certs/b/", "ConfigMap./shop/c/", "Secret./shop/d/");
  }

  @Test
  void aReferenceOfTheWrongShapeMarksItsObjectAndKeepsTheOthers() {
    ObjectState route =
        read(
            Kind.TCP_ROUTE,
            "{'rules': [{'backendRefs': [{'name': 'a', 'kind': 'a.b'}, {'name': 'b'}]}]}");

    assertThat(UnreadableMark.reason(route))
        .hasValue("spec.rules[].backendRefs[] names no valid group and kind");
    assertThat(route.getReferences()).hasSize(1);
  }

  @Test
  void aNameThatIsNotTextNeverWidensAnEntryAndOnlyGatewayApiHasNames() {
    String spec =
        "{'to': [{'group': '', 'kind': 'Service', 'name': 7}, {'group': '', 'kind': 'Service/a'}, {'group': '', 'kind': 'Secret', 'name': 'b'}]}";

    assertThat(((GrantSpec) read(Kind.GATEWAY_REFERENCE_GRANT, spec).getSpec()).getTo())
        .map(ToEntries::name)
        .containsExactly("", null, "b");
    assertThat(((GrantSpec) read(Kind.REFERENCE_GRANT, spec).getSpec()).getTo().get(2))
        .isEqualTo(new GrantTo("", "Secret"));
  }

  private static List<String> referents(Kind kind, String spec) {
    return read(kind, spec).getReferences().stream().map(one -> Keys.of(one.getTo())).toList();
  }

  /** Also checks that the allow-list lets through all that matters. */
  private static ObjectState read(Kind kind, String spec) {
    String json =
        "{'metadata': {'namespace': 'shop', 'name': 'web'}, 'spec': %s}"
            .formatted(spec)
            .replace('\'', '"');
    ObjectState whole = Normaliser.PLAIN.normalise(kind, JsonProjection.WHOLE.read(json));
    assertThat(Normaliser.PLAIN.normalise(kind, FieldAllowList.of(kind, Set.of()).read(json)))
        .isEqualTo(whole);
    return whole;
  }
}
