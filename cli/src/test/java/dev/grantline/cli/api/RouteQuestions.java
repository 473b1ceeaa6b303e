package dev.grantline.cli.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import dev.grantline.cli.harness.ApiCaller;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Questions about {@link HiddenNamespaces}, for every route that a server documents. */
record RouteQuestions(HiddenNamespaces secrets, OpenApi document) {
  List<String> everyWayToAsk(String route) {
    ThreeTenants ours = secrets.ours;
    List<String> parameters = document.parameters(route);
    List<String> paths = new ArrayList<>();
    if (document.required(route).contains("object")) {
      for (ObjectId id :
          List.of(
              ours.release(),
              ours.binding(),
              ours.registry(),
              ours.version(),
              ours.target(),
              ours.versionGrant(),
              Kind.PROFILE.id(ours.provider(), "everywhere"),
              Kind.RELEASE.id(ours.provider(), "hopeful"),
              Kind.TARGET.id(ours.provider(), "none"))) {
        paths.add(
            "%s?namespace=%s&object=%s/%s"
                .formatted(route, id.getNamespace(), id.getKind(), id.getName()));
      }
    } else {
      paths.add(path(route, "id", secrets.ownRevocation));
      if (parameters.contains("namespace")) {
        Stream.of(ours.provider(), ours.catalog(), secrets.closed)
            .forEach(namespace -> paths.add(path(route, "namespace", namespace)));
      }
    }
    return parameters.contains("format")
        ? paths.stream().flatMap(path -> Stream.of(path, path + "&format=csv")).toList()
        : paths;
  }

  /** A question about the last hour, with one parameter if the route takes it, and all it needs. */
  String path(String route, String parameter, String value) {
    Map<String, String> terms =
        new TreeMap<>(
            Map.of(
                "id",
                secrets.ownRevocation,
                "namespace",
                secrets.ours.provider(),
                "object",
                "Target/east",
                "text",
                "secre"));
    terms.keySet().retainAll(document.required(route));
    terms.put("since", "1h");
    terms.put(parameter, value);
    terms.keySet().retainAll(document.parameters(route));
    return route + "?" + Joiner.on('&').withKeyValueSeparator('=').join(terms);
  }

  static String answer(ApiCaller caller, String path) {
    if (path.startsWith("watch")) {
      try (ApiCaller.Following stream = caller.follow(path)) {
        return stream.lines().stream().takeWhile(line -> !line.equals(":")).collect(joining("\n"));
      }
    }
    HttpResponse<String> response = caller.get(path);
    assertThat(response.statusCode()).as(path).isLessThan(500);
    return response.statusCode() + " " + response.body();
  }

  /** Without what moves with the clock. */
  static String gist(String answer) {
    return answer
        .replaceAll("\"gaps\":\\[.*?]|event: gap\n.*\n\n?", "")
        .replaceAll("\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z", "");
  }
}
