package dev.grantline.cli.harness;

import dev.grantline.kube.Api;
import dev.grantline.schemas.Kind;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;

/** An impersonated member of a group. Each request returns its status, warnings and refusal. */
public record ImpersonatedUser(TestCluster hub, String name, String group) {
  public ImpersonatedUser(TestCluster hub, String group) {
    this(hub, "member", group);
  }

  public String create(ObjectDraft draft) {
    return send(
        "POST",
        Api.path(Kind.of(draft.id()).orElseThrow(), draft.id().getNamespace()),
        draft.json().toString());
  }

  /** The body is YAML, or for a PATCH a JSON merge patch. */
  public String send(String method, String path, String body) {
    KubernetesClient client = hub.cluster().client();
    HttpRequest request =
        client
            .getHttpClient()
            .newHttpRequestBuilder()
            .uri(client.getMasterUrl() + path.substring(1))
            .header("Impersonate-User", name)
            .header("Impersonate-Group", group)
            .method(
                method,
                method.equals("PATCH") ? "application/merge-patch+json" : "application/yaml",
                body)
            .build();
    HttpResponse<String> response = client.getHttpClient().sendAsync(request, String.class).join();
    return "%d %s %s"
        .formatted(
            response.code(),
            String.join(" ", response.headers("Warning")),
            response.isSuccessful() ? "" : response.body())
        .strip();
  }
}
