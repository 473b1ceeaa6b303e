package dev.grantline.rules.internal;

import com.google.common.collect.ImmutableSet;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a grant that can permit something, each once and in the grant's order. An entry
 * that no object could equal, such as a misspelt kind or a wildcard, is left out.
 */
public record GrantEntries(Set<GrantFrom> from, Set<GrantTo> to) {
  /** None for an object that is no grant. */
  public static GrantEntries of(ObjectState grant) {
    return grant.getSpec() instanceof GrantSpec spec
        ? of(ApiFamily.covering(grant.getId().getGroup()), spec)
        : new GrantEntries(Set.of(), Set.of());
  }

  public static GrantEntries of(ApiFamily family, GrantSpec spec) {
    return new GrantEntries(
        spec.getFrom().stream()
            .filter(from -> ApiFamily.covering(from.getGroup()) == family)
            .filter(from -> isPossible(family, from.getGroup(), from.getKind()))
            .filter(from -> Names.isNamespace(from.getNamespace()))
            .collect(ImmutableSet.toImmutableSet()),
        spec.getTo().stream()
            .filter(to -> isPossible(family, to.getGroup(), ToEntries.kind(to)))
            .filter(to -> isPossibleName(family, ToEntries.name(to)))
            .collect(ImmutableSet.toImmutableSet()));
  }

  private static boolean isPossible(ApiFamily family, String group, String kind) {
    return family.has(ApiFamily.Trait.ANY_KIND)
        ? Names.isKind(group, kind)
        : group.equals(family.group()) && Kind.of(group, kind).isPresent();
  }

  private static boolean isPossibleName(ApiFamily family, @Nullable String name) {
    return name == null || (family.has(ApiFamily.Trait.NAMED_GRANTS) && !name.isEmpty());
  }

  /** The first half of a permission's key. */
  public static String key(String grantsNamespace, GrantTo to) {
    String name = ToEntries.name(to);
    return Keys.of(
        grantsNamespace,
        Keys.kindPart(to.getGroup(), ToEntries.kind(to)) + (name == null ? "" : "/" + name));
  }

  /** The second half. */
  public static String key(GrantFrom from) {
    return Keys.of(Keys.kindPart(from.getGroup(), from.getKind()), from.getNamespace());
  }
}
