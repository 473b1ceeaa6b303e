package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.UrlEscapers;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.TreeMap;

/** A revocation as a CloudEvent in structured mode. */
final class RevocationCloudEvent {
  static final String CONTENT_TYPE = "application/cloudevents+json; charset=UTF-8";

  private static final ObjectMapper JSON = new ObjectMapper();

  private RevocationCloudEvent() {}

  static byte[] encode(TrailRecord record, Revocation revocation) {
    Cause cause = revocation.getCause();
    ObjectId grant = cause.getObject();
    ObjectNode event =
        JSON.createObjectNode()
            .put("specversion", "1.0")
            .put("id", revocation.getId())
            .put(
                "source",
                "/grantline/clusters/"
                    + UrlEscapers.urlPathSegmentEscaper().escape(record.getCluster()))
            .put("type", "dev.grantline.revocation.v1")
            .put("subject", grant.getNamespace() + "/" + grant.getName())
            .put("time", record.getTime().toString())
            .put("datacontenttype", "application/json");
    ObjectNode data =
        event
            .putObject("data")
            .put("cluster", record.getCluster())
            .put("sequence", record.getSequence());
    ObjectNode about =
        data.putObject("grant")
            .put("namespace", grant.getNamespace())
            .put("name", grant.getName())
            .put("uid", revocation.getGrantUid())
            .put("template", cause.getTemplate());
    if (!Kind.REFERENCE_GRANT.is(grant)) {
      about.put("group", grant.getGroup());
    }
    data.put("action", cause.getAction() == Action.DELETED ? "Deleted" : "Updated")
        .put("inSnapshot", cause.getInSnapshot());
    data.put("permissionsLost", revocation.getPermissionsLost());
    ArrayNode permissions = data.putArray("permissions");
    for (Permission permission : revocation.getPermissions()) {
      ObjectNode lost = permissions.addObject();
      end(lost.putObject("from"), Permissions.from(permission));
      end(lost.putObject("to"), Permissions.to(permission));
    }
    data.set("affected", JSON.valueToTree(new TreeMap<>(revocation.getAffected())));
    ArrayNode sample = data.putArray("sample");
    revocation.getSample().forEach(id -> end(sample.addObject(), id));
    return event.toString().getBytes(UTF_8);
  }

  private static void end(ObjectNode node, ObjectId id) {
    node.put("group", id.getGroup()).put("kind", id.getKind()).put("namespace", id.getNamespace());
    if (!id.getName().isEmpty()) {
      node.put("name", id.getName());
    }
  }
}
