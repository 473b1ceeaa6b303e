package dev.grantline.cli.harness;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;

/** Plays an API server towards the audit webhook. */
public final class AuditEvents {
  private AuditEvents() {}

  /** An EventList in which a user deletes one grant. */
  public static String batch(String user) {
    return deletion(
        user,
        Kind.REFERENCE_GRANT.id("elsewhere", "versions"),
        Instant.parse("2026-03-01T00:00:00Z"));
  }

  public static String deletion(String user, ObjectId grant, Instant time) {
    return ObjectDraft.parse(
            """
            {apiVersion: 'audit.k8s.io/v1', kind: 'EventList', items: [{
              auditID: '1', level: 'Metadata', stage: 'ResponseComplete', verb: 'delete',
              user: {username: '%s'}, responseStatus: {code: 200},
              objectRef: {apiGroup: '%s', resource: 'referencegrants',
                          namespace: '%s', name: '%s'},
              requestReceivedTimestamp: '%s',
              stageTimestamp: '%s'}]}
            """
                .formatted(
                    user,
                    grant.getGroup(),
                    grant.getNamespace(),
                    grant.getName(),
                    time,
                    time.plusMillis(4)))
        .toString();
  }

  public static HttpResponse<String> post(
      GrantlineProcess to, String cluster, String token, String body) {
    return to.send(
        "/webhooks/audit/" + cluster,
        HttpRequest.newBuilder()
            .header("Authorization", "Bearer " + token)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }
}
