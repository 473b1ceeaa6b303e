package dev.grantline.schemas.internal;

import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Copies an object with new labels and spec. Avro's builder would make a deep copy. */
public final class ObjectCopy {
  private ObjectCopy() {}

  public static ObjectState with(
      ObjectState object, Map<String, String> labels, @Nullable Object spec) {
    return with(object, labels, object.getReferences(), spec);
  }

  static ObjectState with(
      ObjectState object,
      Map<String, String> labels,
      List<Reference> references,
      @Nullable Object spec) {
    return new ObjectState(
        object.getId(),
        object.getUid(),
        object.getGeneration(),
        object.getResourceVersion(),
        object.getCreated(),
        labels,
        object.getController(),
        object.getTerminating(),
        references,
        spec);
  }
}
