package dev.grantline.rules;

import dev.grantline.rules.internal.GrantEntries;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.List;

/** Works out the permissions that a grant gives, and the one that a reference needs. */
public final class Permissions {
  private Permissions() {}

  /**
   * Pairs every from entry of a grant with every to entry. An entry that no object could equal,
   * such as a misspelt kind or a wildcard, permits nothing and is left out.
   */
  public static List<Permission> of(ObjectState grant) {
    return grant.getSpec() instanceof GrantSpec spec
        ? of(grant.getId().getNamespace(), spec)
        : List.of();
  }

  private static List<Permission> of(String namespace, GrantSpec spec) {
    GrantEntries entries = GrantEntries.of(spec);
    return entries.from().stream()
        .flatMap(from -> entries.to().stream().map(to -> new Permission(from, to, namespace)))
        .toList();
  }

  /** The permission that a reference needs if it crosses namespaces. */
  public static Permission between(ObjectId from, ObjectId to) {
    return new Permission(
        new GrantFrom(from.getGroup(), from.getKind(), from.getNamespace()),
        new GrantTo(to.getGroup(), to.getKind()),
        to.getNamespace());
  }

  /** Four parts: owning namespace, to kind, from kind, from namespace. */
  public static String key(Permission permission) {
    GrantFrom from = permission.getFrom();
    return Keys.of(
        permission.getNamespace(),
        permission.getTo().getKind(),
        from.getKind(),
        from.getNamespace());
  }

  public static Permission parse(String key) {
    List<String> parts = Keys.parts(key);
    return new Permission(
        new GrantFrom(Kind.GROUP, parts.get(2), parts.get(3)),
        new GrantTo(Kind.GROUP, parts.get(1)),
        parts.get(0));
  }
}
