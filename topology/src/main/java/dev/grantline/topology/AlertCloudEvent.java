package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import com.google.common.net.UrlEscapers;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.util.TreeMap;

/** A revocation or an opening as a CloudEvent in structured mode. */
final class AlertCloudEvent {
  static final String CONTENT_TYPE = "application/cloudevents+json; charset=UTF-8";

  private static final ObjectMapper JSON = new ObjectMapper();

  private AlertCloudEvent() {}

  static byte[] encode(AlertType type, TrailRecord record) {
    Revocation revocation = (Revocation) record.getBody();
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
            .put("type", type.cloudEventType())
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
    data.put(
            "action",
            CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, cause.getAction().name()))
        .put("inSnapshot", cause.getInSnapshot());
    data.put(type.countField(), revocation.getPermissionsLost());
    ArrayNode permissions = data.putArray("permissions");
    for (Permission permission : revocation.getPermissions()) {
      ObjectNode ends = permissions.addObject();
      end(ends.putObject("from"), Permissions.from(permission));
      end(ends.putObject("to"), Permissions.to(permission));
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
