package dev.grantline.gate.internal;

import com.google.common.base.Ascii;
import dev.grantline.schemas.avro.ObjectId;

/**
 * One thing that follows from an edit of a GrantTemplate.
 *
 * @param object the tenant's namespace, the generated object, or the one that loses access
 */
public record TemplateStep(Action action, ObjectId object, String detail) {
  /** In the order of a report. */
  public enum Action {
    GAIN,
    LOSE,
    CREATE,
    UPDATE,
    HOLD,
    DELETE,
    REVOKE;

    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }
}
