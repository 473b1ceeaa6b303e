package dev.grantline.bridge.actors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.ActorTopic;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One Event of {@code audit.k8s.io/v1}, at any level. */
record KubernetesAuditEvent(JsonNode json) {
  private static final Set<String> WRITES = Set.of("create", "update", "patch");
  private static final Set<String> DELETES = Set.of("delete", "deletecollection");

  /** Whether it reports a request that really changed a grant, as far as can be told. */
  boolean isChangeToGrant() {
    int code = json.at("/responseStatus/code").asInt(0);
    return family()
            .filter(family -> family.grant().plural().equals(text("/objectRef/resource")))
            .isPresent()
        && text("/objectRef/subresource").isEmpty()
        && text("/stage").equals("ResponseComplete")
        && (WRITES.contains(verb()) || isDelete())
        && code >= 200
        && code < 300
        && !isDryRun();
  }

  Optional<ApiFamily> family() {
    return ApiFamily.ofGroup(text("/objectRef/apiGroup"));
  }

  /** Whether it has a user, a namespace and times, as every event from an API server does. */
  boolean isComplete() {
    return !text("/user/username").isEmpty()
        && !text("/objectRef/namespace").isEmpty()
        && time("/requestReceivedTimestamp") != null
        && time("/stageTimestamp") != null;
  }

  /** The allow-listed part, once for each grant that the request touched. */
  List<ActorRecord> toRecords(String cluster) {
    JsonNode response = json.path("responseObject");
    if (verb().equals("deletecollection")) {
      return response.has("items")
          ? response.path("items").valueStream().map(item -> record(cluster, "", item)).toList()
          : List.of(record(cluster, "", MissingNode.getInstance()));
    }
    // With generateName, only the response has the name.
    ActorRecord record = record(cluster, text("/objectRef/name"), response);
    return ActorTopic.grantOf(record).getName().isEmpty() ? List.of() : List.of(record);
  }

  private ActorRecord record(String cluster, String requestedName, JsonNode grant) {
    JsonNode metadata = grant.path("metadata");
    String name = metadata.path("name").stringValue(requestedName);
    String answeredUid = metadata.path("uid").stringValue("");
    String version = metadata.path("resourceVersion").stringValue("");
    String uid = answeredUid.isEmpty() ? uidWithoutResponse() : answeredUid;
    // DeleteOptions can ask for a dry run in the body, which the Metadata level leaves out.
    boolean exact =
        !answeredUid.isEmpty()
            || (isDelete() && !uid.isEmpty() && text("/level").startsWith("Request"));
    boolean impersonated = !text("/impersonatedUser/username").isEmpty();
    String user = impersonated ? "/impersonatedUser" : "/user";
    return new ActorRecord(
        cluster,
        text("/auditID"),
        requireNonNull(time("/requestReceivedTimestamp")),
        requireNonNull(time("/stageTimestamp")),
        verb(),
        text(user + "/username"),
        json.at(user + "/groups").valueStream().map(group -> group.stringValue("")).toList(),
        impersonated ? text("/user/username") : null,
        effect(name, version),
        text("/objectRef/namespace"),
        ActorTopic.nameOf(family().orElseThrow().grant().id("", name)),
        uid,
        exact,
        version,
        metadata.path("generation").asLong(0));
  }

  /**
   * A deletion's Status has the uid. A PUT's uid is right if it has one, or it would have failed.
   */
  private String uidWithoutResponse() {
    if (isDelete()) {
      return json.at("/responseObject/details/uid")
          .stringValue(text("/responseStatus/details/uid"));
    }
    return isCreation() ? "" : text("/objectRef/uid");
  }

  private Effect effect(String name, String version) {
    if (isDelete()) {
      return name.isEmpty() && hasQueryValue("labelSelector", "fieldSelector", "limit", "continue")
          ? Effect.PERHAPS_DELETED
          : Effect.DELETED;
    }
    if (isCreation()) {
      return Effect.CREATED;
    }
    boolean unchanged = !version.isEmpty() && version.equals(text("/objectRef/resourceVersion"));
    return unchanged || isPatchOfMetadata() ? Effect.METADATA_WRITTEN : Effect.SPEC_WRITTEN;
  }

  /** A patch with a kind is a server-side apply, which removes the spec fields that it omits. */
  private boolean isPatchOfMetadata() {
    JsonNode patch = json.path("requestObject");
    if (!verb().equals("patch")) {
      return false;
    }
    if (patch.isArray()) {
      return patch
          .valueStream()
          .allMatch(
              step ->
                  step.path("path").stringValue("").startsWith("/metadata")
                      && step.path("from").stringValue("/metadata").startsWith("/metadata"));
    }
    return patch.isObject() && !patch.has("spec") && !patch.has("kind");
  }

  /** An apply or a PUT can create too. */
  private boolean isCreation() {
    return verb().equals("create") || json.at("/responseStatus/code").asInt(0) == 201;
  }

  /** The server ignores the query of a delete with a body, so only the body counts then. */
  private boolean isDryRun() {
    return (isDelete() && json.hasNonNull("requestObject"))
        ? !json.at("/requestObject/dryRun").isEmpty()
        : hasQueryValue("dryRun");
  }

  /** Whether the query gives a value to any of some parameters. */
  private boolean hasQueryValue(String... parameters) {
    String uri = text("/requestURI");
    return Splitter.on('&')
        .splitToStream(uri.substring(uri.indexOf('?') + 1))
        .map(pair -> Splitter.on('=').limit(2).splitToList(pair))
        .filter(pair -> pair.size() == 2 && !pair.get(1).isEmpty())
        .anyMatch(pair -> List.of(parameters).contains(decoded(pair.get(0))));
  }

  private static String decoded(String parameter) {
    try {
      return URLDecoder.decode(parameter, UTF_8);
    } catch (IllegalArgumentException ignoredByTheServerToo) {
      return "";
    }
  }

  private boolean isDelete() {
    return DELETES.contains(verb());
  }

  private String verb() {
    return text("/verb");
  }

  private @Nullable Instant time(String pointer) {
    return Normaliser.time(text(pointer));
  }

  private String text(String pointer) {
    return json.at(pointer).stringValue("");
  }
}
