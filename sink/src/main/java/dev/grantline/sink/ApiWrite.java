package dev.grantline.sink;

import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RemovalReason;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One request that would bring an object closer to its desired state. */
sealed interface ApiWrite {
  /** Which writes go first. */
  enum Urgency {
    /** Until it is written, someone has access that nobody allowed. */
    REFUSAL,
    /** An edit of a template has one for every tenant, so these must not delay a refusal. */
    NARROWING,
    OTHER,
    /** It only reports what another write did. A rollout makes two for each binding. */
    FOLLOW_UP
  }

  ObjectId id();

  default boolean creates() {
    return false;
  }

  default Urgency urgency() {
    return Urgency.OTHER;
  }

  /**
   * A merge patch of the status.
   *
   * @param changes what it changes, in words
   * @param partial whether its conditions are only those that change, and must be merged with the
   *     stored ones
   */
  record SetStatus(
      ObjectState object,
      DesiredStatus desired,
      ObjectNode status,
      boolean partial,
      List<String> changes,
      Urgency urgency,
      boolean liftsRefusal)
      implements ApiWrite {
    @Override
    public ObjectId id() {
      return object.getId();
    }
  }

  record CreateBinding(DesiredBinding binding) implements ApiWrite {
    @Override
    public boolean creates() {
      return true;
    }

    @Override
    public ObjectId id() {
      return binding.getId();
    }
  }

  record SetRelease(ObjectState binding, String release) implements ApiWrite {
    @Override
    public ObjectId id() {
      return binding.getId();
    }
  }

  /** Creates a template's object, or changes the one that is present. */
  record Generate(DesiredGenerated desired, @Nullable ObjectState present) implements ApiWrite {
    @Override
    public ObjectId id() {
      return desired.getId();
    }

    @Override
    public boolean creates() {
      return present == null;
    }

    @Override
    public Urgency urgency() {
      return creates() ? Urgency.OTHER : Urgency.NARROWING;
    }
  }

  record Delete(ObjectState object, RemovalReason reason) implements ApiWrite {
    @Override
    public ObjectId id() {
      return object.getId();
    }

    @Override
    public Urgency urgency() {
      return switch (reason) {
        case NOT_GRANTED, TENANT_GONE -> Urgency.REFUSAL;
        case NOT_CONSENTING, NOT_YIELDED, TEMPLATE_DELETED -> Urgency.NARROWING;
        case TARGET_GONE, NOT_SELECTED, PROFILE_DELETED, DUPLICATE -> Urgency.OTHER;
      };
    }
  }
}
