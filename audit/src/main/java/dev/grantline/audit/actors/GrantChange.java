package dev.grantline.audit.actors;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One change to a grant, as the log has it.
 *
 * @param since the earliest that it can have happened; before {@code seen} if a snapshot found it
 * @param grant as the change left it; for a deletion, as it last was
 * @param generationBefore 0 for a creation
 */
record GrantChange(
    Cause cause, Instant since, Instant seen, ObjectState grant, long generationBefore) {

  Action action() {
    return cause.getAction();
  }

  /** Whether a snapshot found it and the generation tells how many writes it stands for. */
  boolean isCounted() {
    return cause.getInSnapshot() && action() != Action.DELETED && grant.getGeneration() > 0;
  }

  /** How many requests it took, at least. */
  long requests() {
    return isCounted() ? Math.max(0, grant.getGeneration() - generationBefore) : 1;
  }

  @Nullable String hint() {
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    List<String> parts = new ArrayList<>();
    if (!spec.getFieldManager().isEmpty()) {
      parts.add(
          (action() == Action.DELETED ? "last field manager " : "field manager ")
              + spec.getFieldManager());
    }
    new TreeMap<>(spec.getAnnotations()).forEach((key, value) -> parts.add(key + "=" + value));
    return parts.isEmpty() ? null : String.join(", ", parts);
  }
}
