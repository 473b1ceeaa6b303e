package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.Permissions;
import dev.grantline.rules.evaluator.Results;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Change;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.internal.ApiFamily;
import org.jspecify.annotations.Nullable;

/** Writes the trail records of one log record, each with its cause. */
final class TrailWriter {
  private final QueuedRecord record;
  private final UnfinishedWork state;
  private final ObjectLookup objects;
  private final BufferedTable<PermissionChange> flips;
  private final BufferedTable<OpenRevocation> revocations;
  private final Results results;
  private @Nullable PermissionChange lastFlip;

  TrailWriter(
      QueuedRecord record,
      UnfinishedWork state,
      ObjectLookup objects,
      BufferedTable<PermissionChange> flips,
      BufferedTable<OpenRevocation> revocations,
      Results results) {
    this.record = record;
    this.state = state;
    this.objects = objects;
    this.flips = flips;
    this.revocations = revocations;
    this.results = results;
  }

  void start() {
    state.trailRecords = 0;
    SnapshotBegan snapshot = record.getSnapshot();
    if (snapshot != null && snapshot.getGapSince() != null) {
      add(new Gap(snapshot.getGapSince(), snapshot.getKinds()));
    }
  }

  Cause cause(ObjectId object, Action action, @Nullable String template) {
    boolean retired = record.getEvent().getBody() instanceof ClusterReleased;
    return new Cause(object, action, record.getSnapshot() != null, retired, template);
  }

  /** A permission was opened or closed. The accesses that follow name that as their cause. */
  void noteFlip(PermissionChange change) {
    flips.put(Permissions.key(change.getPermission()), change);
  }

  /** Of several grants that open one permission in a snapshot, the last is named as the cause. */
  void noteLaterOpening(PermissionChange change) {
    if (Permissions.canBeNeeded(change.getPermission())
        && flips.get(Permissions.key(change.getPermission())) != null) {
      noteFlip(change);
    }
  }

  /** A permission lost its last grant. */
  void noteLoss(PermissionChange change) {
    if (!change.getCause().getRetired()) {
      addToTotals(Keys.of(change.getCause().getObject()), change);
    }
  }

  /**
   * A permission got its first grant. What a cluster had before it was first watched is no news.
   */
  void noteOpening(PermissionChange change) {
    SnapshotBegan snapshot = record.getSnapshot();
    if (record.getAlerts() && (snapshot == null || snapshot.getGapSince() != null)) {
      addToTotals(TrailIds.OPENING + Keys.of(change.getCause().getObject()), change);
    }
  }

  private void addToTotals(String key, PermissionChange change) {
    OpenRevocation open = revocations.get(key);
    revocations.put(
        key,
        RevocationTotals.add(
            open != null
                ? open
                : RevocationTotals.start(TrailIds.of(record.getHash(), key), change),
            change.getPermission()));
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
      add(before, Change.ENDED, causeOf(before, false), null);
    }
    if (after != null && after.getGranted()) {
      add(after, Change.GRANTED, causeOf(after, true), null);
    } else if (after != null && refusalsShow) {
      add(after, Change.DENIED, causeOf(after, false), null);
    }
  }

  private void flipped(Crossing crossing) {
    Cause cause = requireNonNull(flipOf(crossing)).getCause();
    if (crossing.getGranted()) {
      add(crossing, Change.GRANTED, cause, null);
    } else {
      String grant = Keys.of(cause.getObject());
      OpenRevocation open = requireNonNull(revocations.get(grant));
      revocations.put(grant, RevocationTotals.affect(open, crossing.getFrom()));
      add(crossing, Change.REVOKED, cause, open.getRevocation().getId());
    }
  }

  /** Subjects come in the order of their keys, so neighbours mostly need the same permission. */
  private @Nullable PermissionChange flipOf(Crossing crossing) {
    for (Permission permission :
        Permissions.sufficientFor(Permissions.between(crossing.getFrom(), crossing.getTo()))) {
      PermissionChange flip =
          lastFlip != null && lastFlip.getPermission().equals(permission)
              ? lastFlip
              : flips.get(Permissions.key(permission));
      if (flip != null) {
        lastFlip = flip;
        return flip;
      }
    }
    return null;
  }

  /** The cause is a change to the referrer, or for a Profile one to a grant or a Target. */
  private Cause causeOf(Crossing crossing, boolean granted) {
    Action ofReferrer = objects.actionOn(crossing.getFrom());
    if (ofReferrer != null) {
      return cause(crossing.getFrom(), ofReferrer, null);
    }
    PermissionChange flip = granted ? flipOf(crossing) : null;
    if (flip != null) {
      return flip.getCause();
    }
    Action ofTarget = objects.actionOn(crossing.getTo());
    // If no object changed, the cause is a new version of the rules.
    return ofTarget != null
        ? cause(crossing.getTo(), ofTarget, null)
        : cause(crossing.getFrom(), Action.UPDATED, null);
  }

  private void add(Crossing crossing, Change change, Cause cause, @Nullable String revocation) {
    if (change == Change.GRANTED && ApiFamily.isGrant(cause.getObject())) {
      String key = TrailIds.OPENING + Keys.of(cause.getObject());
      OpenRevocation opening = revocations.get(key);
      if (opening != null) {
        revocations.put(key, RevocationTotals.affect(opening, crossing.getFrom()));
      }
    }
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
    Event event = record.getEvent();
    results.trail(
        new TrailRecord(
            TrailIds.of(record.getHash(), Long.toString(state.trailRecords++)),
            event.getCluster(),
            event.getSequence(),
            event.getTime(),
            body));
  }

  /**
   * A record's trail ends with one revocation for each grant that took a permission away. Openings
   * follow.
   */
  void writeTotals(String key) {
    Revocation totals = RevocationTotals.finish(requireNonNull(revocations.get(key)));
    if (key.startsWith(TrailIds.OPENING)) {
      Event event = record.getEvent();
      results.opening(
          new TrailRecord(
              totals.getId(), event.getCluster(), event.getSequence(), event.getTime(), totals));
    } else {
      add(totals);
    }
  }
}
