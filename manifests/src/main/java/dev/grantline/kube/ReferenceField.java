package dev.grantline.kube;

import static java.util.Objects.requireNonNull;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.internal.ReferencePath;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The field of a spec in which a kind writes one of its references.
 *
 * @param flatNamespace the field beside it in which SolAr up to v0.3.0-rc2 wrote the namespace
 */
public record ReferenceField(
    Kind owner, String field, Kind to, Reach reach, @Nullable String flatNamespace) {
  /** How far a reference can point. */
  public enum Reach {
    /** Within the referrer's namespace, whatever is written. */
    LOCAL,
    ANYWHERE
  }

  public static final ReferenceField BINDING_TARGET = of(Kind.RELEASE_BINDING).get(0);

  /** Those of a kind's references that are one field, and always to the same kind. */
  public static List<ReferenceField> of(Kind owner) {
    return ApiFamily.referencesOf(owner).stream()
        .filter(row -> row.fields() != ReferencePath.Fields.ANY_KIND)
        .map(
            row ->
                new ReferenceField(
                    owner,
                    row.path(),
                    requireNonNull(row.to()),
                    row.fields() == ReferencePath.Fields.LOCAL ? Reach.LOCAL : Reach.ANYWHERE,
                    row.flatNamespace()))
        .toList();
  }

  /** Writes a reference into a spec. */
  public void write(ObjectNode spec, ObjectId referenced, Spelling spelling) {
    ObjectNode reference = spec.putObject(field).put("name", referenced.getName());
    if (spelling == Spelling.NESTED) {
      reference.put("namespace", referenced.getNamespace());
    } else if (spelling == Spelling.FLAT) {
      spec.put(requireNonNull(flatNamespace), referenced.getNamespace());
    }
  }
}
