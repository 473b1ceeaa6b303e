package dev.grantline.audit.fleet;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The objects of a cluster that could not be understood, and so permit nothing.
 *
 * @param names of the first few, as in {@code Release provider/app}
 * @param all stays on the server, which picks from it what each caller may see
 */
public record UnreadableObjects(
    long total, List<String> names, @JsonIgnore @Nullable List<ObjectId> all) {
  static final UnreadableObjects NONE = of(List.of());

  private static final int NAMED = 20;

  static UnreadableObjects of(List<ObjectId> all) {
    return new UnreadableObjects(
        all.size(), all.stream().limit(NAMED).map(Names::describe).toList(), all);
  }

  /** What a tenant may see: the APIs' own objects in its namespaces. */
  UnreadableObjects in(Predicate<String> namespaces) {
    return all == null
        ? NONE
        : of(
            all.stream()
                .filter(
                    id ->
                        ApiFamily.ofGroup(id.getGroup()).isPresent()
                            && namespaces.test(id.getNamespace()))
                .toList());
  }
}
