package dev.grantline.schemas.kafka.internal;

import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;

/** The two alerts, each with a topic of its own. */
public enum AlertType {
  REVOCATION("dev.grantline.revocation.v1", "permissionsLost"),
  OPENING("dev.grantline.opening.v1", "permissionsOpened");

  private final String cloudEventType;
  private final String countField;

  AlertType(String cloudEventType, String countField) {
    this.cloudEventType = cloudEventType;
    this.countField = countField;
  }

  public String cloudEventType() {
    return cloudEventType;
  }

  /** The field of its data that counts the permissions. */
  public String countField() {
    return countField;
  }

  public String topic(Kafka kafka) {
    return this == OPENING ? kafka.openingsTopic() : kafka.name(Topic.REVOCATIONS);
  }
}
