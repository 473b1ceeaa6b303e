package dev.grantline.schemas.internal;

import dev.grantline.schemas.avro.GrantTo;
import org.jspecify.annotations.Nullable;

/**
 * A grant's to entry for one object is stored as kubectl writes it, with {@code Service/cards} as
 * its kind. So it needs no new schema, and a reader that knows nothing of names cannot take it for
 * an entry that opens every Service.
 */
public final class ToEntries {
  private ToEntries() {}

  /** A null name stands for every object of the kind. */
  public static GrantTo of(String group, String kind, @Nullable String name) {
    return new GrantTo(group, name == null ? kind : kind + "/" + name);
  }

  public static String kind(GrantTo entry) {
    int slash = entry.getKind().indexOf('/');
    return slash < 0 ? entry.getKind() : entry.getKind().substring(0, slash);
  }

  /** Null if the entry is for every object of its kind. */
  public static @Nullable String name(GrantTo entry) {
    int slash = entry.getKind().indexOf('/');
    return slash < 0 ? null : entry.getKind().substring(slash + 1);
  }

  /** As in {@code Service}, or {@code Service cards}. */
  public static String describe(GrantTo entry) {
    return name(entry) == null ? entry.getKind() : kind(entry) + " " + name(entry);
  }
}
