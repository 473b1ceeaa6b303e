package dev.grantline.sink;

import dev.grantline.kube.internal.TextClipper;
import dev.grantline.rules.Generated;
import dev.grantline.rules.Link;
import dev.grantline.rules.Reason;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectState;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides which write, if any, would bring an object to its desired state. It does no I/O. */
final class WritePlanner {
  private WritePlanner() {}

  /** Whether a desired state is about this version of the object, and not some other. */
  static boolean applies(Object desired, @Nullable ObservedObject observed) {
    if (observed == null) {
      return desired instanceof DesiredBinding || desired instanceof DesiredGenerated;
    }
    ObjectState object = observed.state();
    // No request can address an object by its clipped name.
    if (object.getTerminating() || TextClipper.isClipped(object.getId().getName())) {
      return false;
    }
    if (desired instanceof DesiredStatus status) {
      return status.getUid().equals(object.getUid())
          && (Kind.of(object.getId()).orElseThrow().isBinding()
              ? status.getReferences().equals(object.getReferences())
              : status.getGeneration() == object.getGeneration());
    }
    if (desired instanceof DesiredBinding binding) {
      return Objects.equals(binding.getProfile(), object.getController())
          && binding.getTarget().equals(Link.of(object, Kind.TARGET).to());
    }
    if (desired instanceof DesiredGenerated generated) {
      return Generated.canBecome(object, generated);
    }
    return desired instanceof DesiredRemoval removal && removal.getUid().equals(object.getUid());
  }

  /** Null if the desired state holds, or does not apply. */
  static @Nullable ApiWrite decide(Object desired, @Nullable ObservedObject observed, Instant now) {
    if (!applies(desired, observed)) {
      return null;
    }
    if (observed == null) {
      return desired instanceof DesiredGenerated generated
          ? new ApiWrite.Generate(generated, null)
          : new ApiWrite.CreateBinding((DesiredBinding) desired);
    }
    ObjectState object = observed.state();
    if (desired instanceof DesiredGenerated generated) {
      return Generated.isAs(object, ObjectTrimmer.forComparison(generated))
          ? null
          : new ApiWrite.Generate(generated, object);
    }
    if (desired instanceof DesiredBinding binding) {
      boolean same = Link.of(object, Kind.RELEASE).to().getName().equals(binding.getRelease());
      return same ? null : new ApiWrite.SetRelease(object, binding.getRelease());
    }
    if (desired instanceof DesiredRemoval removal) {
      return new ApiWrite.Delete(object, removal.getReason());
    }
    return new StatusPatchBuilder(observed, now).toward((DesiredStatus) desired);
  }

  /**
   * The part of a refusal that consistent reads can confirm, or null if there is none. For a
   * status, that part is its NotGranted conditions, since the rest may depend on counts that only
   * the topology has.
   */
  static @Nullable ApiWrite confirmablePart(
      ApiWrite refusal, @Nullable ObservedObject observed, Instant now) {
    if (!(refusal instanceof ApiWrite.SetStatus whole)) {
      return refusal;
    }
    DesiredStatus desired = whole.desired();
    DesiredStatus notGranted =
        new DesiredStatus(
            desired.getId(),
            desired.getUid(),
            desired.getGeneration(),
            desired.getReferences(),
            desired.getConditions().stream()
                .filter(condition -> Reason.NOT_GRANTED.is(condition.getReason()))
                .toList(),
            null,
            null,
            Map.of());
    ApiWrite part = decide(notGranted, observed, now);
    return part instanceof ApiWrite.SetStatus status && status.changes().equals(whole.changes())
        ? whole
        : part;
  }
}
