package dev.grantline.sink;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.Permissions;
import dev.grantline.rules.Rule;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ObjectCopy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The permissions that one namespace's grants give, as hashes of eight bytes. A kind refers across
 * namespaces to one other kind only, so a grant's other pairs of kinds are left out.
 */
final class GrantedPermissions {
  private final long[] hashes;

  GrantedPermissions(LongStream hashes) {
    this.hashes = hashes.sorted().toArray();
  }

  static LongStream hashesOf(ObjectState grant) {
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    return Stream.of(Rule.values())
        .map(rule -> ObjectCopy.with(grant, Map.of(), narrowed(spec, rule)))
        .flatMap(narrow -> Permissions.of(narrow).stream())
        .mapToLong(GrantedPermissions::hash);
  }

  boolean covers(Permission permission) {
    return Arrays.binarySearch(hashes, hash(permission)) >= 0;
  }

  private static GrantSpec narrowed(GrantSpec spec, Rule rule) {
    return new GrantSpec(
        named(rule.from(), spec.getFrom(), GrantFrom::getKind),
        named(rule.to(), spec.getTo(), GrantTo::getKind),
        "",
        Map.of());
  }

  private static <T> List<T> named(Kind kind, List<T> entries, Function<T, String> kindOf) {
    return entries.stream().filter(entry -> kindOf.apply(entry).equals(kind.toString())).toList();
  }

  private static long hash(Permission permission) {
    return ListedObjects.hash(Permissions.key(permission));
  }
}
