package dev.grantline.schemas;

import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectSeen;
import dev.grantline.schemas.avro.ObjectState;
import org.jspecify.annotations.Nullable;

/** Reads the object and its state from a log record, whichever type of event it is. */
public final class Events {
  /** The header on a restored record. It is outside the hash, and keeps old alerts unsent. */
  public static final String RESTORED_HEADER = "grantline-restored";

  private Events() {}

  /** The object that an event is about; null for a marker. */
  public static @Nullable ObjectId objectOf(Event event) {
    if (event.getBody() instanceof ObjectSeen seen) {
      return seen.getObject().getId();
    }
    return event.getBody() instanceof ObjectGone gone ? gone.getId() : null;
  }

  /** The object's state after the event; null for a deletion or a marker. */
  public static @Nullable ObjectState stateAfter(Event event) {
    return event.getBody() instanceof ObjectSeen seen ? seen.getObject() : null;
  }
}
