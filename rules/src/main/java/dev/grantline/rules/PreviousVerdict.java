package dev.grantline.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the last verdict on a {@link Tenancy} says about the edit that came after it. */
final class PreviousVerdict {
  private static final Set<Tally.Of> REMEMBERED =
      EnumSet.of(Tally.Of.MISSING, Tally.Of.REPLACED, Tally.Of.AWAITED);

  private final Map<ObjectId, DesiredGenerated> kept = new HashMap<>();
  private final Set<ObjectId> removed = new HashSet<>();
  private final List<Tally> tallies;
  private final SetMultimap<Tally.Of, ObjectId> counted = HashMultimap.create();

  PreviousVerdict(Verdict verdict) {
    for (Object desired : verdict.desired()) {
      if (desired instanceof DesiredGenerated generated) {
        kept.put(generated.getId(), generated);
      } else if (desired instanceof DesiredRemoval removal) {
        removed.add(removal.getId());
      }
    }
    tallies = verdict.tallies().stream().filter(tally -> REMEMBERED.contains(tally.of())).toList();
    tallies.forEach(tally -> counted.put(tally.of(), requireNonNull(tally.about())));
  }

  /** Whether {@code next} is new, or was already awaited while {@code old} was held. */
  boolean allowsReplacing(ObjectId old, ObjectId next) {
    boolean known = kept.containsKey(next) || counted.containsEntry(Tally.Of.MISSING, next);
    return !removed.contains(old)
        && (!known
            || (counted.containsEntry(Tally.Of.AWAITED, next)
                && counted.containsEntry(Tally.Of.REPLACED, old)));
  }

  /** How an object was desired. */
  @Nullable DesiredGenerated kept(ObjectId id) {
    return kept.get(id);
  }

  /** What must be remembered while the template is invalid. */
  List<Tally> tallies() {
    return tallies;
  }
}
