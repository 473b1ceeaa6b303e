package dev.grantline.kube.manifest;

import dev.grantline.kube.Normaliser;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SolAr objects among some manifests, as one cluster would hold them. */
public final class Dump {
  private static final Logger log = LoggerFactory.getLogger(Dump.class);

  private Dump() {}

  /**
   * Throws, naming the file and line, on anything that a cluster could not hold.
   *
   * @param namespace for objects that name none
   */
  public static List<ObjectState> objects(
      List<Manifest> manifests, @Nullable String namespace, Normaliser normaliser) {
    Map<ObjectId, Manifest> places = new HashMap<>();
    Map<ObjectId, ObjectState> objects = new LinkedHashMap<>();
    for (Manifest manifest : manifests) {
      Kind kind = Admission.kindOf(manifest).orElse(null);
      if (kind == null) {
        if (Admission.isOfSolarsGroup(manifest)) {
          log.warn(
              "{}: ignoring a {}, which is not a kind that Grantline knows",
              manifest.place(),
              manifest.kind());
        }
        continue;
      }
      ObjectState object = normaliser.normalise(kind, Admission.placed(manifest, kind, namespace));
      ObjectState earlier = objects.put(object.getId(), object);
      Manifest first = places.put(object.getId(), manifest);
      if (first != null && !object.equals(earlier)) {
        throw new Problem(
            "%s: %s is also at %s, and differs. Keep one of them."
                .formatted(manifest.place(), Names.describe(object.getId()), first.place()));
      }
    }
    return List.copyOf(objects.values());
  }
}
