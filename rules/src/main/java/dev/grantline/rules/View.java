package dev.grantline.rules;

import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import org.jspecify.annotations.Nullable;

/** Read access to one cluster's objects and permissions. The rules see nothing else. */
public interface View {
  @Nullable ObjectState object(ObjectId id);

  /** Whether at least one grant gives a permission, or a wider one. */
  boolean covers(Permission permission);
}
