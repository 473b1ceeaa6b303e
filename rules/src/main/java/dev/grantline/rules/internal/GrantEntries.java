package dev.grantline.rules.internal;

import com.google.common.collect.ImmutableSet;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import java.util.Set;

/**
 * The entries of a grant that can permit something, each once and in the grant's order. An entry
 * that no object could equal, such as a misspelt kind or a wildcard, is left out.
 */
public record GrantEntries(Set<GrantFrom> from, Set<GrantTo> to) {
  public static GrantEntries of(GrantSpec spec) {
    return new GrantEntries(
        spec.getFrom().stream()
            .filter(from -> Kind.find(from.getGroup(), from.getKind()).isPresent())
            .filter(from -> Names.isNamespace(from.getNamespace()))
            .collect(ImmutableSet.toImmutableSet()),
        spec.getTo().stream()
            .filter(to -> Kind.find(to.getGroup(), to.getKind()).isPresent())
            .collect(ImmutableSet.toImmutableSet()));
  }
}
