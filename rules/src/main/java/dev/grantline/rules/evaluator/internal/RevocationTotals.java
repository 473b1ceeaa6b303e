package dev.grantline.rules.evaluator.internal;

import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.Revocation;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Adds up what one revocation takes away, or one opening gives. Its record stays small however much
 * that is.
 */
final class RevocationTotals {
  private static final int LISTED_PERMISSIONS = 100;
  private static final int SAMPLED_OBJECTS = 20;

  private RevocationTotals() {}

  static OpenRevocation start(String id, PermissionChange first) {
    return new OpenRevocation(
        new Revocation(
            id, first.getCause(), first.getGrantUid(), 0, List.of(), Map.of(), List.of()),
        first.getCause().getObject());
  }

  static OpenRevocation add(OpenRevocation open, Permission permission) {
    Revocation sum = open.getRevocation();
    return new OpenRevocation(
        new Revocation(
            sum.getId(),
            sum.getCause(),
            sum.getGrantUid(),
            sum.getPermissionsLost() + 1,
            with(sum.getPermissions(), permission, LISTED_PERMISSIONS),
            sum.getAffected(),
            sum.getSample()),
        open.getLastAffected());
  }

  /**
   * A Profile loses each of its Targets in turn, with no other referrer between. It counts once.
   */
  static OpenRevocation affect(OpenRevocation open, ObjectId referrer) {
    if (referrer.equals(open.getLastAffected())) {
      return open;
    }
    Revocation sum = open.getRevocation();
    SortedMap<String, Long> byKind = new TreeMap<>(sum.getAffected());
    byKind.merge(referrer.getKind(), 1L, Long::sum);
    return new OpenRevocation(
        new Revocation(
            sum.getId(),
            sum.getCause(),
            sum.getGrantUid(),
            sum.getPermissionsLost(),
            sum.getPermissions(),
            byKind,
            with(sum.getSample(), referrer, SAMPLED_OBJECTS)),
        referrer);
  }

  /** Sorts the counts again, which come back from a store in any order. */
  static Revocation finish(OpenRevocation open) {
    Revocation sum = open.getRevocation();
    return Revocation.newBuilder(sum).setAffected(new TreeMap<>(sum.getAffected())).build();
  }

  private static <T> List<T> with(List<T> list, T item, int limit) {
    return list.size() >= limit ? list : Stream.concat(list.stream(), Stream.of(item)).toList();
  }
}
