package dev.grantline.gate.internal;

import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;

/**
 * What applying one GrantTemplate would do.
 *
 * @param ready the condition that it would come to rest with
 */
public record TemplatePreview(
    ObjectId template, List<TemplateStep> steps, Condition ready, boolean held) {
  public long count(TemplateStep.Action action) {
    return steps.stream().filter(step -> step.action() == action).count();
  }

  /** One line, which holds nothing that a user wrote. */
  public String summary() {
    return "tenants: %d gained, %d lost; objects: %d created, %d updated, %d held, %d deleted"
        .formatted(
            count(TemplateStep.Action.GAIN),
            count(TemplateStep.Action.LOSE),
            count(TemplateStep.Action.CREATE),
            count(TemplateStep.Action.UPDATE),
            count(TemplateStep.Action.HOLD),
            count(TemplateStep.Action.DELETE));
  }
}
