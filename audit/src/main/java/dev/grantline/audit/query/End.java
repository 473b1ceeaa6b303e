package dev.grantline.audit.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import org.jspecify.annotations.Nullable;

/** The object at one end of a reference. In a permission it is a kind and namespace, unnamed. */
public record End(
    String group,
    String kind,
    String namespace,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name) {
  public static End from(Permission permission) {
    return new End(
        Kind.GROUP, permission.getFrom().getKind(), permission.getFrom().getNamespace(), null);
  }

  public static End to(Permission permission) {
    return new End(Kind.GROUP, permission.getTo().getKind(), permission.getNamespace(), null);
  }

  public static End of(ObjectId id) {
    return new End(id.getGroup(), id.getKind(), id.getNamespace(), id.getName());
  }

  /** From the columns that start with "from_" or "to_". */
  static End read(Sql.Row row, String side, boolean named) {
    return new End(
        Kind.GROUP,
        row.text(side + "_kind"),
        row.text(side + "_ns"),
        named ? row.text(side + "_name") : null);
  }

  ObjectId id() {
    return new ObjectId(group, kind, namespace, requireNonNullElse(name, ""));
  }

  End anyName() {
    return new End(group, kind, namespace, null);
  }

  @Override
  public String toString() {
    return name == null ? kind + " in " + namespace : Names.describe(id());
  }
}
