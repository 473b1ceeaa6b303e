package dev.grantline.kube;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Asks a cluster whether this identity may do what a role needs, before the role tries. */
public final class Rbac {
  /** One verb on one resource in all namespaces. The resource may name a subresource. */
  public record Need(String verb, String group, String resource) {
    public static List<Need> toWatch(List<Kind> kinds) {
      return kinds.stream()
          .flatMap(
              kind ->
                  Stream.of("list", "watch")
                      .map(verb -> new Need(verb, kind.group(), kind.plural())))
          .toList();
    }
  }

  private Rbac() {}

  /** Throws a problem that lists all that is missing. */
  public static void require(Api api, Collection<Need> needs) throws InterruptedException {
    SortedMap<String, List<String>> missing = new TreeMap<>();
    for (Need need : new LinkedHashSet<>(needs)) {
      if (!isAllowed(api, need)) {
        missing
            .computeIfAbsent(need.verb(), verb -> new ArrayList<>())
            .add(
                Kind.GATEWAY.group().equals(need.group())
                    ? need.resource() + "." + need.group()
                    : need.resource());
      }
    }
    if (!missing.isEmpty()) {
      throw new Problem(
          "RBAC forbids these credentials to %s. Grant the rules in deploy/rbac.yaml, or lower --write."
              .formatted(
                  missing.entrySet().stream()
                      .map(verb -> verb.getKey() + " " + String.join(", ", verb.getValue()))
                      .collect(joining("; "))));
    }
  }

  private static boolean isAllowed(Api api, Need need) throws InterruptedException {
    List<String> resource = Splitter.on('/').splitToList(need.resource());
    ObjectNode review = Api.JSON.createObjectNode();
    review
        .putObject("spec")
        .putObject("resourceAttributes")
        .put("verb", need.verb())
        .put("group", need.group())
        .put("resource", resource.get(0))
        .put("subresource", resource.size() > 1 ? resource.get(1) : "");
    return api.call("POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", review)
        .path("status")
        .path("allowed")
        .booleanValue(false);
  }
}
