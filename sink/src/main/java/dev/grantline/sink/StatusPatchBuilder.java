package dev.grantline.sink;

import static dev.grantline.kube.Normaliser.text;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import dev.grantline.rules.Conditions;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.sink.ApiWrite.Urgency;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Builds the patch from an object's status to a desired one, keeping others' conditions. */
final class StatusPatchBuilder {
  private static final String TRANSITION = "lastTransitionTime";
  private static final String GENERATION = "observedGeneration";

  private final ObservedObject observed;
  private final Instant now;
  private final ObjectNode patch = JsonNodeFactory.instance.objectNode();
  private final List<JsonNode> conditions = new ArrayList<>();
  private final List<JsonNode> changed = new ArrayList<>();
  private final List<String> changes = new ArrayList<>();
  private Urgency urgency = Urgency.FOLLOW_UP;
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
      note("effectiveUniqueName=" + uniqueName, Urgency.OTHER);
    }
    Long matched = desired.getMatchedTargets();
    if (matched != null && matched != observed.status().path("matchedTargets").longValue(0)) {
      // As SolAr does, leave a zero out.
      patch.put("matchedTargets", matched == 0 ? null : matched);
      note("matchedTargets=" + matched, Urgency.OTHER);
    }
    for (Map.Entry<String, Long> count : new TreeMap<>(desired.getCounts()).entrySet()) {
      if (count.getValue() != observed.status().path(count.getKey()).longValue(-1)) {
        patch.put(count.getKey(), count.getValue());
        note(count.getKey() + "=" + count.getValue(), Urgency.OTHER);
      }
    }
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
    boolean keepsTime = sameStatus && present.hasNonNull(TRANSITION);
    ObjectNode condition =
        patch
            .objectNode()
            .put("type", desired.getType())
            .put("status", status)
            .put("reason", desired.getReason())
            .put("message", desired.getMessage())
            .put(TRANSITION, keepsTime ? text(present, TRANSITION) : timestamp(now));
    if (generation != 0) {
      condition.put(GENERATION, generation);
    }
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

  private void note(String change, Urgency how) {
    changes.add(change);
    urgency = Comparators.min(urgency, how);
  }

  private static Urgency urgencyOf(Condition desired, boolean isNew) {
    if (Reason.NOT_GRANTED.is(desired.getReason())) {
      return Urgency.REFUSAL;
    }
    // A Target shows the loss of a bound Release's grant only in this way.
    if (Reason.MISSING_DEPENDENCIES.is(desired.getReason()) && !isNew) {
      return Urgency.REFUSAL;
    }
    boolean reportsBinding =
        desired.getType().equals(Conditions.RELEASES_RENDERED)
            || (isNew && desired.getType().equals(Conditions.TARGET_RESOLVED));
    return reportsBinding ? Urgency.FOLLOW_UP : Urgency.OTHER;
  }

  static String timestamp(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
