package dev.grantline.audit.query;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.grantline.audit.model.Sql;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import org.jspecify.annotations.Nullable;

/**
 * The object at one end of a reference. In a permission it has no name, unless a grant names one
 * object.
 */
public record End(
    String group,
    String kind,
    String namespace,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name) {
  public static End from(Permission permission) {
    return of(Permissions.from(permission)).anyName();
  }

  public static End to(Permission permission) {
    return ofPermission(Permissions.to(permission));
  }

  public static End of(ObjectId id) {
    return new End(id.getGroup(), id.getKind(), id.getNamespace(), id.getName());
  }

  /** An empty name stands for every object. */
  static End ofPermission(ObjectId id) {
    return id.getName().isEmpty() ? of(id).anyName() : of(id);
  }

  /** From the columns that start with "from_" or "to_". */
  static End read(Sql.Row row, String side) {
    return of(
        Keys.objectId(row.text(side + "_kind"), row.text(side + "_ns"), row.text(side + "_name")));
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
