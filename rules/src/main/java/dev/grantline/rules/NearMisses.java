package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Explains why a grant that nearly covers a permission does not, as with a misspelt kind. */
public final class NearMisses {
  private NearMisses() {}

  /**
   * A sentence that starts with the grant, or empty if the grant covers it or has little to do with
   * it.
   */
  public static Optional<String> between(ObjectState grant, Permission needed) {
    if (!(grant.getSpec() instanceof GrantSpec spec)) {
      return Optional.empty();
    }
    GrantFrom from = needed.getFrom();
    boolean hasFrom = spec.getFrom().contains(from);
    boolean hasTo = spec.getTo().contains(needed.getTo());
    String name = Names.describe(grant.getId());
    if (!grant.getId().getNamespace().equals(needed.getNamespace())) {
      return hasFrom && hasTo
          ? Optional.of(
              "%s is in the wrong namespace. It belongs in %s, beside what it opens."
                  .formatted(name, needed.getNamespace()))
          : Optional.empty();
    }
    List<String> flaws = new ArrayList<>();
    Optional<String> fromFlaw =
        hasFrom ? Optional.empty() : first(spec.getFrom(), entry -> flaw(entry, from));
    Optional<String> toFlaw =
        hasTo
            ? Optional.empty()
            : first(
                spec.getTo(),
                entry -> flaw(entry.getGroup(), entry.getKind(), needed.getTo().getKind()));
    if (!hasFrom) {
      flaws.add(
          fromFlaw.orElse(
              "has no from entry for %s in %s".formatted(from.getKind(), from.getNamespace())));
    }
    if (!hasTo) {
      flaws.add(toFlaw.orElse("has no to entry for " + needed.getTo().getKind()));
    }
    boolean related = hasFrom || hasTo || fromFlaw.isPresent() || toFlaw.isPresent();
    return related && !flaws.isEmpty()
        ? Optional.of(name + " " + String.join(", and ", flaws) + ".")
        : Optional.empty();
  }

  /** Why an entry can never match an object, if it cannot. */
  public static Optional<String> deadEntry(String group, String kind) {
    if (Kind.find(group, kind).isPresent()) {
      return Optional.empty();
    }
    return Kind.named(kind.strip())
        .flatMap(meant -> flaw(group, kind, meant.toString()))
        .or(() -> Optional.of("names \"%s\", which is not a kind of SolAr's".formatted(kind)));
  }

  private static Optional<String> flaw(GrantFrom entry, GrantFrom needed) {
    boolean sameNamespace = entry.getNamespace().equals(needed.getNamespace());
    if (sameNamespace
        && entry.getKind().equals(Kind.PROFILE.toString())
        && needed.getKind().equals(Kind.RELEASE_BINDING.toString())) {
      return Optional.of(
          "admits Profiles from %s but has no ReleaseBinding entry, so their bindings stay invisible"
              .formatted(needed.getNamespace()));
    }
    if (sameNamespace) {
      return flaw(entry.getGroup(), entry.getKind(), needed.getKind());
    }
    return entry.getKind().equals(needed.getKind()) && !Names.isNamespace(entry.getNamespace())
        ? Optional.of(
            "names the namespace \"%s\", but there are no wildcards and comparison is exact"
                .formatted(entry.getNamespace()))
        : Optional.empty();
  }

  private static Optional<String> flaw(String group, String kind, String needed) {
    if (kind.equals(needed)) {
      return Optional.of(
          "gives %s the group \"%s\" instead of %s".formatted(kind, group, Kind.GROUP));
    }
    return Kind.named(kind.strip())
        .filter(meant -> meant.toString().equals(needed))
        .map(
            meant ->
                "spells %s as \"%s\", and comparison is exact and case-sensitive"
                    .formatted(needed, kind));
  }

  private static <T> Optional<String> first(List<T> entries, Function<T, Optional<String>> flaw) {
    return entries.stream().flatMap(entry -> flaw.apply(entry).stream()).findFirst();
  }
}
