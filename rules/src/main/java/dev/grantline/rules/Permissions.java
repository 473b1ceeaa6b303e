package dev.grantline.rules;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.grantline.rules.internal.GrantEntries;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.List;

/** Works out the permissions that a grant gives, and the one that a reference needs. */
public final class Permissions {
  private Permissions() {}

  /**
   * Pairs every from entry of a grant with every to entry. An entry that no object could equal,
   * such as a misspelt kind or a wildcard, permits nothing and is left out.
   */
  public static List<Permission> of(ObjectState grant) {
    GrantEntries entries = GrantEntries.of(grant);
    String namespace = grant.getId().getNamespace();
    return entries.from().stream()
        .flatMap(from -> entries.to().stream().map(to -> new Permission(from, to, namespace)))
        .toList();
  }

  /**
   * The narrowest permission that a reference needs if it crosses namespaces. Where grants can name
   * objects, it is for that object alone.
   */
  public static Permission between(ObjectId from, ObjectId to) {
    boolean named =
        !to.getName().isEmpty()
            && ApiFamily.covering(from.getGroup()).has(ApiFamily.Trait.NAMED_GRANTS);
    return new Permission(
        new GrantFrom(from.getGroup(), from.getKind(), from.getNamespace()),
        ToEntries.of(to.getGroup(), to.getKind(), named ? to.getName() : null),
        to.getNamespace());
  }

  /** The permission itself, and if it is for one object, then also the one for the whole kind. */
  public static List<Permission> sufficientFor(Permission needed) {
    GrantTo to = needed.getTo();
    return ToEntries.name(to) == null
        ? List.of(needed)
        : List.of(
            needed,
            new Permission(
                needed.getFrom(),
                ToEntries.of(to.getGroup(), ToEntries.kind(to), null),
                needed.getNamespace()));
  }

  /** The referrers' kind and namespace, with an empty name. */
  public static ObjectId from(Permission permission) {
    GrantFrom from = permission.getFrom();
    return new ObjectId(from.getGroup(), from.getKind(), from.getNamespace(), "");
  }

  /** What may be referred to. The name is empty unless the permission is for one object. */
  public static ObjectId to(Permission permission) {
    GrantTo to = permission.getTo();
    return new ObjectId(
        to.getGroup(),
        ToEntries.kind(to),
        permission.getNamespace(),
        requireNonNullElse(ToEntries.name(to), ""));
  }

  /** Whether any reference that Grantline reads can need a permission. */
  public static boolean canBeNeeded(Permission permission) {
    ObjectId from = from(permission);
    ObjectId to = to(permission);
    return ApiFamily.relates(from, to) || (Kind.PROFILE.is(from) && Kind.TARGET.is(to));
  }

  /** Whether a permission is for another project's objects, whose references are not read. */
  public static boolean isForUnreadKind(Permission permission) {
    return ApiFamily.ofGroup(permission.getFrom().getGroup()).isEmpty();
  }

  /** Four parts: owning namespace, to kind with any name, from kind, from namespace. */
  public static String key(Permission permission) {
    return GrantEntries.key(permission.getNamespace(), permission.getTo())
        + GrantEntries.key(permission.getFrom());
  }

  public static Permission parse(String key) {
    List<String> parts = Keys.parts(key);
    List<String> kindAndName = Splitter.on('/').limit(2).splitToList(parts.get(1));
    return between(
        Keys.objectId(parts.get(2), parts.get(3), ""),
        Keys.objectId(
            kindAndName.get(0), parts.get(0), kindAndName.size() > 1 ? kindAndName.get(1) : ""));
  }
}
