package dev.grantline.sink;

import static dev.grantline.kube.Normaliser.text;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.grantline.rules.Conditions;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds the patch from an object's status to a desired one, keeping all that is others'. */
final class StatusPatchBuilder {
  private static final String TRANSITION = "lastTransitionTime";
  private static final String GENERATION = "observedGeneration";

  private final ObservedObject observed;
  private final Instant now;
  private final ObjectNode patch = JsonNodeFactory.instance.objectNode();
  private final List<JsonNode> conditions = new ArrayList<>();
  private final List<JsonNode> changed = new ArrayList<>();
  private final List<String> changes = new ArrayList<>();
  private ApiWrite.Urgency urgency = ApiWrite.Urgency.FOLLOW_UP;
  private boolean liftsRefusal;

  StatusPatchBuilder(ObservedObject observed, Instant now) {
    this.observed = observed;
    this.now = now;
    observed.status().path("conditions").forEach(conditions::add);
  }

  /** Null if nothing differs. */
  ApiWrite.@Nullable SetStatus toward(DesiredStatus desired) {
    desired.getConditions().forEach(condition -> set(condition, desired.getGeneration()));
    if (!changes.isEmpty()) {
      patch.putArray("conditions").addAll(observed.partial() ? changed : conditions);
    }
    String uniqueName = desired.getEffectiveUniqueName();
    if (uniqueName != null && !uniqueName.equals(text(observed.status(), "effectiveUniqueName"))) {
      patch.put("effectiveUniqueName", uniqueName.isEmpty() ? null : uniqueName);
      note("effectiveUniqueName=" + uniqueName, ApiWrite.Urgency.OTHER);
    }
    Long matched = desired.getMatchedTargets();
    if (matched != null && matched != observed.status().path("matchedTargets").longValue(0)) {
      // As SolAr does, leave a zero out.
      patch.put("matchedTargets", matched == 0 ? null : matched);
      note("matchedTargets=" + matched, ApiWrite.Urgency.OTHER);
    }
    new TreeMap<>(desired.getCounts())
        .forEach(
            (field, count) -> {
              if (count != observed.status().path(field).longValue(-1)) {
                patch.put(field, count);
                note(field + "=" + count, ApiWrite.Urgency.OTHER);
              }
            });
    return changes.isEmpty()
        ? null
        : new ApiWrite.SetStatus(
            observed.state(),
            desired,
            patch,
            observed.partial() && !changed.isEmpty(),
            changes,
            urgency,
            liftsRefusal);
  }

  private void set(Condition desired, long generation) {
    int index =
        Iterables.indexOf(
            conditions, condition -> text(condition, "type").equals(desired.getType()));
    JsonNode present = index < 0 ? JsonNodeFactory.instance.missingNode() : conditions.get(index);
    String status = desired.getStatus() ? "True" : "False";
    String presentReason = text(present, "reason");
    boolean sameStatus = status.equals(text(present, "status"));
    boolean same =
        sameStatus
            && desired.getReason().equals(presentReason)
            && desired.getMessage().equals(text(present, "message"))
            && (generation == 0 || generation == present.path(GENERATION).longValue(0));
    if (same || (index >= 0 && !Conditions.mayReplace(desired, presentReason))) {
      return;
    }
    ObjectNode condition =
        render(
            desired,
            generation,
            sameStatus && present.hasNonNull(TRANSITION)
                ? text(present, TRANSITION)
                : timestamp(now));
    changed.add(condition);
    if (index < 0) {
      conditions.add(condition);
    } else {
      conditions.set(index, condition);
    }
    note(
        desired.getType() + "=" + status + "/" + desired.getReason(),
        urgencyOf(desired, index < 0));
    liftsRefusal |=
        !Reason.NOT_GRANTED.is(desired.getReason()) && Reason.NOT_GRANTED.is(presentReason);
  }

  private void note(String change, ApiWrite.Urgency how) {
    changes.add(change);
    urgency = Comparators.min(urgency, how);
  }

  private static ApiWrite.Urgency urgencyOf(Condition desired, boolean isNew) {
    if (Reason.NOT_GRANTED.is(desired.getReason())) {
      return ApiWrite.Urgency.REFUSAL;
    }
    // A Target shows the loss of a bound Release's grant only in this way.
    if (Reason.MISSING_DEPENDENCIES.is(desired.getReason()) && !isNew) {
      return ApiWrite.Urgency.REFUSAL;
    }
    boolean reportsBinding =
        desired.getType().equals(Conditions.RELEASES_RENDERED)
            || (isNew && desired.getType().equals(Conditions.TARGET_RESOLVED));
    return reportsBinding ? ApiWrite.Urgency.FOLLOW_UP : ApiWrite.Urgency.OTHER;
  }

  private static ObjectNode render(Condition desired, long generation, String transition) {
    ObjectNode condition =
        JsonNodeFactory.instance
            .objectNode()
            .put("type", desired.getType())
            .put("status", desired.getStatus() ? "True" : "False")
            .put("reason", desired.getReason())
            .put("message", desired.getMessage())
            .put(TRANSITION, transition);
    return generation == 0 ? condition : condition.put(GENERATION, generation);
  }

  static String timestamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
