package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.Permissions;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Cover;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.PermissionChange;
import org.jspecify.annotations.Nullable;

/**
 * Counts the grants behind each permission, and notices when a count leaves or reaches zero.
 *
 * <p>All openings are counted before any closing. So a count that reaches zero stays there, and a
 * handover between two grants within a snapshot revokes nothing.
 */
final class PermissionCounts {
  /** A grant as it was last evaluated, and as it is now. */
  private record Edit(
      ObjectId id, @Nullable GrantPermissions before, @Nullable GrantPermissions after) {
    /** False if the grant was created or deleted, or deleted and made anew. */
    boolean isInPlace() {
      return before != null && after != null && before.uid.equals(after.uid);
    }
  }

  private final Table<Cover> covers;
  private final ObjectLookup objects;
  private final BufferedCounters counters;
  private final TrailWriter trail;
  private final AffectedSubjects affected;
  private @Nullable Edit edit;
  private GrantPermissions closing = GrantPermissions.NONE;
  private GrantPermissions opening = GrantPermissions.NONE;
  private String editKey = "";

  PermissionCounts(
      Table<Cover> covers,
      ObjectLookup objects,
      BufferedCounters counters,
      TrailWriter trail,
      AffectedSubjects affected) {
    this.covers = covers;
    this.objects = objects;
    this.counters = counters;
    this.trail = trail;
    this.affected = affected;
  }

  /** Counts a changed grant's permission of some index if it is new. False if it has no more. */
  boolean countOpening(String grantKey, int index) {
    Edit grant = edit(grantKey);
    if (index >= opening.size()) {
      return false;
    }
    PermissionChange change = change(grant, true, opening.key(index));
    if (change != null) {
      counters.add(ReferenceIndex.input(change.getPermission()), 1);
      if (grantsBehind(change.getPermission()) == 1) {
        trail.noteOpening(change);
        flip(change);
      } else {
        trail.noteLaterOpening(change);
      }
    }
    return true;
  }

  /**
   * Takes one step through a changed grant's old permissions and then its new ones, and writes each
   * difference to the trail. False if it has no more.
   */
  boolean closeAndRecord(String grantKey, int index) {
    Edit grant = edit(grantKey);
    if (index >= closing.size() + opening.size()) {
      if (grant.after() == null) {
        covers.delete(grantKey);
      } else {
        covers.put(grantKey, grant.after().toStored());
      }
      return false;
    }
    boolean opened = index >= closing.size();
    PermissionChange change =
        change(grant, opened, opened ? opening.key(index - closing.size()) : closing.key(index));
    if (change != null) {
      trail.add(change);
      if (!opened) {
        counters.add(ReferenceIndex.input(change.getPermission()), -1);
        if (grantsBehind(change.getPermission()) == 0) {
          trail.noteLoss(change);
          flip(change);
        }
      }
    }
    return true;
  }

  /** A permission for one object neither opens nor closes while its whole kind is open. */
  private long grantsBehind(Permission permission) {
    return Permissions.sufficientFor(permission).stream()
        .mapToLong(one -> counters.get(ReferenceIndex.input(one)))
        .sum();
  }

  /** A permission between two kinds that no rule relates has no references to visit. */
  private void flip(PermissionChange change) {
    if (Permissions.canBeNeeded(change.getPermission())) {
      trail.noteFlip(change);
      affected.flipped(change.getPermission(), change.getOpened());
    }
  }

  /** Null if an edit left the permission as it was. */
  private @Nullable PermissionChange change(Edit grant, boolean opened, String key) {
    if (grant.isInPlace() && (opened ? closing : opening).contains(key)) {
      return null;
    }
    GrantPermissions cover = opened ? opening : closing;
    Cause cause =
        grant.isInPlace()
            ? trail.cause(grant.id(), Action.UPDATED, opening.template)
            : trail.cause(grant.id(), opened ? Action.CREATED : Action.DELETED, cover.template);
    return new PermissionChange(
        Permissions.parse(key), grant.id().getName(), cover.uid, opened, cause);
  }

  private Edit edit(String grantKey) {
    if (edit == null || !editKey.equals(grantKey)) {
      ObjectId id = Keys.objectId(Keys.parts(grantKey), 0);
      Cover stored = covers.get(grantKey);
      ObjectState grant = objects.get(id);
      editKey = grantKey;
      edit =
          new Edit(
              id,
              stored == null ? null : GrantPermissions.of(stored),
              grant == null ? null : GrantPermissions.of(grant));
      closing = requireNonNullElse(edit.before(), GrantPermissions.NONE);
      opening = requireNonNullElse(edit.after(), GrantPermissions.NONE);
      if (edit.isInPlace() && closing.hasSamePermissions(opening)) {
        closing = GrantPermissions.NONE;
        opening = GrantPermissions.NONE;
      }
    }
    return edit;
  }
}
