package dev.grantline.rules.evaluator;

import dev.grantline.rules.Permissions;
import dev.grantline.rules.Tenancy;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Cause;
import dev.grantline.schemas.avro.Cover;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.PermissionChange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Counts the grants behind each permission, and notices when a count leaves or reaches zero. */
final class Coverage {
  /** A permission that was opened or closed, with the change to a grant that did it. */
  record Flip(Permission permission, boolean opened, Cause cause, String grantUid) {}

  private final Tables tables;
  private final Counters counters;
  private final Trail trail;
  private final SortedMap<String, Flip> lastOpened = new TreeMap<>();
  private final SortedMap<String, Flip> lastClosed = new TreeMap<>();

  Coverage(Tables tables, Counters counters, Trail trail) {
    this.tables = tables;
    this.counters = counters;
    this.trail = trail;
  }

  /** Brings the counts in line with what the table of grants now holds under an id. */
  void update(ObjectId id) {
    String key = Keys.of(id);
    ObjectState grant = tables.grants().get(key);
    Cover before = tables.covers().get(key);
    Cover after =
        grant == null
            ? null
            : new Cover(
                grant.getUid(),
                Tenancy.of(grant).map(Tenancy::template).orElse(null),
                Permissions.of(grant).stream().map(Permissions::key).sorted().toList());
    if (Objects.equals(before, after)) {
      return;
    }
    if (before != null && after != null && before.getGrantUid().equals(after.getGrantUid())) {
      Cause edit = trail.cause(id, Action.UPDATED, after.getTemplate());
      move(before, Set.copyOf(after.getPermissions()), false, edit);
      move(after, Set.copyOf(before.getPermissions()), true, edit);
    } else {
      if (before != null) {
        move(before, Set.of(), false, trail.cause(id, Action.DELETED, before.getTemplate()));
      }
      if (after != null) {
        move(after, Set.of(), true, trail.cause(id, Action.CREATED, after.getTemplate()));
      }
    }
    if (after == null) {
      tables.covers().delete(key);
    } else {
      tables.covers().put(key, after);
    }
  }

  private void move(Cover cover, Set<String> except, boolean opened, Cause cause) {
    for (String key : cover.getPermissions()) {
      if (!except.contains(key)) {
        Permission permission = Permissions.parse(key);
        String counter = References.input(permission);
        counters.add(counter, opened ? 1 : -1);
        (opened ? lastOpened : lastClosed)
            .put(counter, new Flip(permission, opened, cause, cover.getGrantUid()));
        trail.add(
            new PermissionChange(
                permission, cause.getObject().getName(), cover.getGrantUid(), opened, cause));
      }
    }
  }

  /** The net effect of all updates. A handover between grants within a snapshot has none. */
  List<Flip> flips() {
    if (lastClosed.isEmpty() && lastOpened.isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            lastClosed.entrySet().stream().filter(closed -> counters.get(closed.getKey()) == 0),
            lastOpened.entrySet().stream().filter(opened -> counters.before(opened.getKey()) == 0))
        .map(Map.Entry::getValue)
        .toList();
  }
}
