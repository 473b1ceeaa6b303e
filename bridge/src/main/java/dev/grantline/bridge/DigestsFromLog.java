package dev.grantline.bridge;

import dev.grantline.schemas.Events;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.internal.LargeObjectParts;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives a cluster's digests from its log. A snapshot without an end marker changes none. */
final class DigestsFromLog {
  private final ObjectDigestSet digests = new ObjectDigestSet();
  private final List<ObjectState> parts = new ArrayList<>();
  private final List<ObjectDigest> inSnapshot = new ArrayList<>();
  private @Nullable SnapshotBegan open;

  void add(Event event) {
    ObjectId id = Events.objectOf(event);
    ObjectState state = Events.stateAfter(event);
    if (state != null && LargeObjectParts.isPart(state.getId())) {
      parts.add(state);
      return;
    }
    if (id == null) {
      addMarker(event.getBody());
    } else if (Kind.of(id).isPresent()) {
      ObjectState whole =
          state == null || parts.isEmpty() ? state : LargeObjectParts.join(parts, state);
      ObjectDigest digest =
          ObjectDigest.of(id, whole == null ? null : EncodedChange.withSortedMaps(whole));
      if (open == null) {
        digests.set(digest);
      } else {
        inSnapshot.add(digest);
      }
    }
    parts.clear();
  }

  /** Whether the last record was a part of an object, whose own record is still to come. */
  boolean isWithinObject() {
    return !parts.isEmpty();
  }

  ObjectDigestSet digests() {
    return digests;
  }

  private void addMarker(Object marker) {
    if (marker instanceof SnapshotEnded && open != null) {
      if (open.getFull()) {
        open.getKinds().forEach(digests::removeKind);
      }
      inSnapshot.forEach(digests::set);
    } else if (marker instanceof ClusterReleased released && released.getRetired()) {
      digests.clear();
    }
    inSnapshot.clear();
    open = marker instanceof SnapshotBegan began ? began : null;
  }
}
