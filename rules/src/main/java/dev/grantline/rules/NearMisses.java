package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ToEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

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
    ObjectId to = Permissions.to(needed);
    boolean hasFrom = spec.getFrom().contains(from);
    boolean hasTo =
        Permissions.sufficientFor(needed).stream()
            .anyMatch(one -> spec.getTo().contains(one.getTo()));
    String name = Names.describe(grant.getId());
    ApiFamily family = ApiFamily.covering(from.getGroup());
    if (!family.grant().is(grant.getId())) {
      return hasFrom
          ? Optional.of(
              "%s is of %s, and only grants of %s cover this reference."
                  .formatted(name, grant.getId().getGroup(), family.group()))
          : Optional.empty();
    }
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
        hasTo ? Optional.empty() : first(spec.getTo(), entry -> flaw(entry, to));
    if (!hasFrom) {
      flaws.add(
          fromFlaw.orElse(
              "has no from entry for %s in %s".formatted(from.getKind(), from.getNamespace())));
    }
    if (!hasTo) {
      flaws.add(toFlaw.orElse("has no to entry for " + to.getKind()));
    }
    boolean related = hasFrom || hasTo || fromFlaw.isPresent() || toFlaw.isPresent();
    return related && !flaws.isEmpty()
        ? Optional.of(name + " " + String.join(", and ", flaws) + ".")
        : Optional.empty();
  }

  /** Why an entry of a grant of SolAr's can never match an object, if it cannot. */
  public static Optional<String> deadEntry(String group, String kind) {
    if (Kind.find(group, kind).isPresent()) {
      return Optional.empty();
    }
    return Kind.named(kind.strip())
        .flatMap(meant -> flaw(group, kind, meant.id("", "")))
        .or(() -> Optional.of("names \"%s\", which is not a kind of SolAr's".formatted(kind)));
  }

  /** The same for any family. Where any kind may be named, only a slip in a known one shows. */
  public static Optional<String> deadEntry(ApiFamily family, String group, String kind) {
    if (!family.has(ApiFamily.Trait.ANY_KIND)) {
      return deadEntry(group, kind);
    }
    if (Kind.of(group, kind).isPresent()) {
      return Optional.empty();
    }
    // A real group has a dot, and another project may well have a Service or a Gateway of its own.
    return Stream.of(Kind.values())
        .filter(known -> !known.isSolars() && known.answersTo(kind.strip()))
        .filter(
            known ->
                group.equals(known.group())
                    || !group.contains(".")
                    || group.startsWith(known.group() + "/"))
        .findFirst()
        .flatMap(meant -> flaw(group, kind, meant.id("", "")))
        .or(
            () ->
                Names.isKind(group, kind)
                    ? Optional.empty()
                    : Optional.of(
                        "names \"%s\" of \"%s\", which cannot be a kind".formatted(kind, group)));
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
    if (sameNamespace
        && entry.getKind().equals(Kind.GATEWAY.toString())
        && needed.getKind().equals(Kind.LISTENER_SET.toString())) {
      return Optional.of(
          "admits Gateways from %s, but a ListenerSet inherits no grant from its Gateway"
              .formatted(needed.getNamespace()));
    }
    if (sameNamespace) {
      return flaw(
          entry.getGroup(),
          entry.getKind(),
          new ObjectId(needed.getGroup(), needed.getKind(), "", ""));
    }
    return entry.getKind().equals(needed.getKind()) && !Names.isNamespace(entry.getNamespace())
        ? Optional.of(
            "names the namespace \"%s\", but there are no wildcards and comparison is exact"
                .formatted(entry.getNamespace()))
        : Optional.empty();
  }

  private static Optional<String> flaw(GrantTo entry, ObjectId needed) {
    String kind = ToEntries.kind(entry);
    return kind.equals(needed.getKind()) && entry.getGroup().equals(needed.getGroup())
        ? Optional.of(
            "opens the %s \"%s\" alone, and not \"%s\""
                .formatted(kind, ToEntries.name(entry), needed.getName()))
        : flaw(entry.getGroup(), kind, needed);
  }

  private static Optional<String> flaw(String group, String kind, ObjectId needed) {
    if (kind.equals(needed.getKind())) {
      return Optional.of(
          "gives %s the group \"%s\" instead of %s"
              .formatted(
                  kind,
                  group,
                  needed.getGroup().isEmpty()
                      ? "\"\", which is the core group"
                      : needed.getGroup()));
    }
    return kind.strip().equalsIgnoreCase(needed.getKind())
            || Kind.of(needed).filter(meant -> meant.answersTo(kind.strip())).isPresent()
        ? Optional.of(
            "spells %s as \"%s\", and comparison is exact and case-sensitive"
                .formatted(needed.getKind(), kind))
        : Optional.empty();
  }

  private static <T> Optional<String> first(List<T> entries, Function<T, Optional<String>> flaw) {
    return entries.stream().flatMap(entry -> flaw.apply(entry).stream()).findFirst();
  }
}
