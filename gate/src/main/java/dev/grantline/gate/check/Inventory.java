package dev.grantline.gate.check;

import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Spelling;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The objects that each cluster holds now, according to the log.
 *
 * @param doubts by cluster, why its objects may be out of date
 */
public record Inventory(Map<String, List<ObjectState>> clusters, Map<String, String> doubts) {
  /** A server stores only the spelling that it knows, so its objects tell which that is. */
  Optional<Spelling> spelling(String cluster) {
    Set<Spelling> used = EnumSet.noneOf(Spelling.class);
    for (ObjectState object : clusters.getOrDefault(cluster, List.of())) {
      if (ApiFamily.hasFlatSpelling(object.getId())) {
        object.getReferences().forEach(reference -> used.add(reference.getSpelling()));
      }
    }
    used.remove(Spelling.OMITTED);
    return used.size() == 1 ? used.stream().findAny() : Optional.empty();
  }
}
