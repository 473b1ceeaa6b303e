package dev.grantline.gate.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.grantline.schemas.avro.Spelling;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A cluster that sources deploy to, from the settings or from one of Argo CD's cluster Secrets.
 *
 * @param server empty if it is not known
 * @param spelling the one that its SolAr keeps, if that is known
 */
public record Destination(
    String name,
    String server,
    Map<String, String> labels,
    Map<String, String> annotations,
    @Nullable Spelling spelling) {
  static final String SECRET_TYPE = "argocd.argoproj.io/secret-type";

  public static final Destination IN_CLUSTER =
      new Destination("in-cluster", "https://kubernetes.default.svc", Map.of(), Map.of(), null);

  /** The cluster that a Secret registers with Argo CD, if it does. Its credentials are not read. */
  static Optional<Destination> registeredBy(JsonNode object) {
    Map<String, String> labels = texts(object.at("/metadata/labels"));
    if (!object.path("kind").asString().equals("Secret")
        || !"cluster".equals(labels.get(SECRET_TYPE))) {
      return Optional.empty();
    }
    String server = server(secret(object, "server"));
    String given = secret(object, "name");
    String name = given.isEmpty() ? server : given;
    Map<String, String> annotations = texts(object.at("/metadata/annotations"));
    return name.isEmpty()
        ? Optional.empty()
        : Optional.of(new Destination(name, server, labels, annotations, null));
  }

  /** A URL as it is compared. */
  static String server(String url) {
    return CharMatcher.is('/').trimTrailingFrom(url);
  }

  /** This cluster, completed with what its entry in the settings adds. */
  Destination over(Destination entry) {
    Map<String, String> both = new TreeMap<>(entry.labels);
    both.putAll(labels);
    return new Destination(
        name, server.isEmpty() ? entry.server : server, both, annotations, entry.spelling);
  }

  /** The server, or the name if no server is known. */
  String address() {
    return server.isEmpty() ? name : server;
  }

  static Map<String, String> texts(JsonNode mapping) {
    Map<String, String> texts = new TreeMap<>();
    mapping.properties().forEach(field -> texts.put(field.getKey(), field.getValue().asString("")));
    return texts;
  }

  private static String secret(JsonNode object, String key) {
    try {
      byte[] encoded =
          Base64.getMimeDecoder().decode(object.path("data").path(key).stringValue(""));
      return object.path("stringData").path(key).stringValue(new String(encoded, UTF_8)).strip();
    } catch (IllegalArgumentException encrypted) {
      return "";
    }
  }
}
