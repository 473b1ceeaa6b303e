package dev.grantline.schemas.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.Immutable;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of an {@link ApiFamily}: a place in a spec where a kind refers to other objects.
 *
 * @param path below the spec, as in {@code rules[].backendRefs[]}
 * @param to the kind that is referred to. Where the reference may name a kind, this is the default,
 *     or null if there is none
 * @param flatNamespace the field of the spec in which SolAr up to v0.3.0-rc2 wrote the namespace
 */
@Immutable
public record ReferencePath(
    Kind referrer, String path, @Nullable Kind to, Fields fields, @Nullable String flatNamespace) {

  /** What a reference can say about the object that it names. */
  public enum Fields {
    /** It stays within the referrer's namespace, whatever is written. */
    LOCAL("name"),
    NAMESPACE("name", "namespace"),
    ANY_KIND("name", "namespace", "group", "kind");

    private final ImmutableList<String> names;

    Fields(String... names) {
      this.names = ImmutableList.copyOf(names);
    }

    public List<String> names() {
      return names;
    }
  }

  static ReferencePath local(Kind referrer, String path, Kind to) {
    return new ReferencePath(referrer, path, to, Fields.LOCAL, null);
  }

  static ReferencePath crossing(
      Kind referrer, String path, Kind to, @Nullable String flatNamespace) {
    return new ReferencePath(referrer, path, to, Fields.NAMESPACE, flatNamespace);
  }

  static ReferencePath anyKind(Kind referrer, String path, @Nullable Kind byDefault) {
    return new ReferencePath(referrer, path, byDefault, Fields.ANY_KIND, null);
  }

  /** Whether a reference here can need a grant for some kind. */
  public boolean canCrossTo(ObjectId referent) {
    return fields == Fields.ANY_KIND
        || (fields == Fields.NAMESPACE && requireNonNull(to).is(referent));
  }
}
