package dev.grantline.notify.internal;

import java.time.Instant;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Alerts as the topology writes them. */
final class SampleAlerts {
  static final Instant TIME = Instant.parse("2027-01-01T00:00:00Z");

  private SampleAlerts() {}

  static Alert revocation(String grant, int objects) {
    ObjectNode event =
        (ObjectNode)
            JsonMapper.shared()
                .readTree(
                    """
        {"id": "id-1", "type": "dev.grantline.revocation.v1", "time": "%s",
         "data": {"cluster": "hub", "sequence": 7, "action": "Deleted", "permissionsLost": 1,
                  "grant": {"namespace": "catalog", "uid": "u"}, "affected": {"Release": %d},
                  "permissions": [{"from": {"kind": "Release", "namespace": "team"},
                                   "to": {"kind": "ComponentVersion", "namespace": "catalog"}}]}}
        """
                        .formatted(TIME, objects));
    event.put("subject", "catalog/" + grant).withObject("/data/grant").put("name", grant);
    return Alert.parse(JsonMapper.shared().writeValueAsBytes(event)).orElseThrow();
  }
}
