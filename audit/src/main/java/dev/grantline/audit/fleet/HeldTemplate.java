package dev.grantline.audit.fleet;

import dev.grantline.rules.Conditions;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.DesiredStatus;
import java.util.Optional;

/** A GrantTemplate with an edit that is being held back, as its condition {@code Held} says. */
public record HeldTemplate(String cluster, String name, String reason, String message) {
  static Optional<HeldTemplate> in(String cluster, Desired desired) {
    if (!(desired.getBody() instanceof DesiredStatus status)) {
      return Optional.empty();
    }
    return status.getConditions().stream()
        .filter(condition -> condition.getType().equals(Conditions.HELD) && condition.getStatus())
        .map(
            held ->
                new HeldTemplate(
                    cluster, status.getId().getName(), held.getReason(), held.getMessage()))
        .findAny();
  }
}
