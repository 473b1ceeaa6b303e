package dev.grantline.rules.evaluator.internal;

import com.google.common.collect.ImmutableSortedSet;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.internal.GrantEntries;
import dev.grantline.schemas.avro.Cover;
import dev.grantline.schemas.avro.ObjectState;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The permissions of one grant, in the order of their keys. They are every pairing of some kinds
 * with some from entries, and only those two lists are held.
 */
final class GrantPermissions {
  private static final int LISTED_IN_FULL = 1_000;

  static final GrantPermissions NONE =
      new GrantPermissions("", null, Stream.empty(), Stream.empty());

  final String uid;
  final @Nullable String template;

  /** The first two parts of the keys, and the last two. */
  private final ImmutableSortedSet<String> heads;

  private final ImmutableSortedSet<String> tails;

  private GrantPermissions(
      String uid, @Nullable String template, Stream<String> heads, Stream<String> tails) {
    this.uid = uid;
    this.template = template;
    this.heads = ImmutableSortedSet.copyOf(heads.iterator());
    this.tails = ImmutableSortedSet.copyOf(tails.iterator());
  }

  static GrantPermissions of(ObjectState grant) {
    GrantEntries entries = GrantEntries.of(grant);
    return new GrantPermissions(
        grant.getUid(),
        Tenancy.of(grant).map(Tenancy::template).orElse(null),
        entries.to().stream().map(to -> GrantEntries.key(grant.getId().getNamespace(), to)),
        entries.from().stream().map(GrantEntries::key));
  }

  static GrantPermissions of(Cover stored) {
    return new GrantPermissions(
        stored.getGrantUid(),
        stored.getTemplate(),
        stored.getPermissions().stream().map(key -> key.substring(0, middle(key))),
        stored.getPermissions().stream().map(key -> key.substring(middle(key))));
  }

  /** A grant with very many pairings stores each of its entries once, in place of them all. */
  Cover toStored() {
    boolean whole = size() <= LISTED_IN_FULL;
    return new Cover(
        uid,
        template,
        IntStream.range(0, size())
            .filter(index -> whole || index < tails.size() || index % tails.size() == 0)
            .mapToObj(this::key)
            .toList());
  }

  int size() {
    return heads.size() * tails.size();
  }

  String key(int index) {
    return heads.asList().get(index / tails.size()) + tails.asList().get(index % tails.size());
  }

  boolean contains(String key) {
    int middle = middle(key);
    return heads.contains(key.substring(0, middle)) && tails.contains(key.substring(middle));
  }

  boolean hasSamePermissions(GrantPermissions other) {
    return size() == other.size()
        && (size() == 0 || (heads.equals(other.heads) && tails.equals(other.tails)));
  }

  private static int middle(String key) {
    return key.indexOf('/', key.indexOf('/') + 1) + 1;
  }
}
