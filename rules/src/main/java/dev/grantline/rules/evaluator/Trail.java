package dev.grantline.rules.evaluator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Bytes;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.TrailRecord;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the trail records of one log record. */
final class Trail {
  private final Chain.Step step;
  private final Results results;
  private final Map<ObjectId, Cause> changed = new HashMap<>();
  private final Map<Permission, Coverage.Flip> flips = new HashMap<>();
  private final SortedMap<String, Impact> impacts = new TreeMap<>();
  private int written;

  Trail(Chain.Step step, Results results) {
    this.step = step;
    this.results = results;
  }

  Cause cause(ObjectId object, Action action, @Nullable String template) {
    boolean retired = step.logged().event().getBody() instanceof ClusterReleased;
    return new Cause(object, action, step.snapshot() != null, retired, template);
  }

  void noteChange(ObjectId object, Action action) {
    changed.put(object, cause(object, action, null));
  }

  void noteFlip(Coverage.Flip flip) {
    flips.put(flip.permission(), flip);
    if (!flip.opened() && !flip.cause().getRetired()) {
      impacts
          .computeIfAbsent(Keys.of(flip.cause().getObject()), grant -> new Impact(id(grant), flip))
          .lose(flip.permission());
    }
  }

  /** Records what the difference between two verdicts on one subject means for access. */
  void compare(@Nullable Crossing before, @Nullable Crossing after, boolean refusalsShow) {
    if (before != null
        && after != null
        && before.getFromUid().equals(after.getFromUid())
        && before.getTo().equals(after.getTo())) {
      if (before.getGranted() != after.getGranted()) {
        flipped(after);
      }
      return;
    }
    if (before != null && before.getGranted()) {
      add(before, Change.ENDED, causeOf(before, null), null);
    }
    if (after != null && after.getGranted()) {
      add(after, Change.GRANTED, causeOf(after, flipOf(after)), null);
    } else if (after != null && refusalsShow) {
      add(after, Change.DENIED, causeOf(after, null), null);
    }
  }

  private void flipped(Crossing crossing) {
    Cause cause = requireNonNull(flipOf(crossing)).cause();
    if (crossing.getGranted()) {
      add(crossing, Change.GRANTED, cause, null);
    } else {
      Impact impact = requireNonNull(impacts.get(Keys.of(cause.getObject())));
      impact.affect(crossing.getFrom());
      add(crossing, Change.REVOKED, cause, impact.id());
    }
  }

  private Coverage.@Nullable Flip flipOf(Crossing crossing) {
    return flips.get(Permissions.between(crossing.getFrom(), crossing.getTo()));
  }

  /** The referrer changed, or else a Profile's match came or went through a grant or a Target. */
  private Cause causeOf(Crossing crossing, Coverage.@Nullable Flip flip) {
    Cause cause = changed.get(crossing.getFrom());
    if (cause == null) {
      cause = flip != null ? flip.cause() : changed.get(crossing.getTo());
    }
    // With no change at all, it was a new version of the rules.
    return cause != null ? cause : cause(crossing.getFrom(), Action.UPDATED, null);
  }

  private void add(Crossing crossing, Change change, Cause cause, @Nullable String revocation) {
    add(
        new AccessChange(
            crossing.getFrom(),
            crossing.getFromUid(),
            crossing.getTo(),
            change,
            cause,
            revocation));
  }

  void add(Object body) {
    Event event = step.logged().event();
    results.trail(
        new TrailRecord(
            id(Integer.toString(written++)),
            event.getCluster(),
            event.getSequence(),
            event.getTime(),
            body));
  }

  /** Ends the record's trail with one revocation per grant that took a permission away. */
  void finish() {
    impacts.values().forEach(impact -> add(impact.toRevocation()));
  }

  private String id(String part) {
    byte[] hash =
        Hashes.of(Bytes.concat(step.logged().hash().bytes(), part.getBytes(UTF_8))).bytes();
    return HexFormat.of().formatHex(hash, 0, 12);
  }
}
