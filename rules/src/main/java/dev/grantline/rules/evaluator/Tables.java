package dev.grantline.rules.evaluator;

import dev.grantline.rules.evaluator.internal.InMemoryIndex;
import dev.grantline.rules.evaluator.internal.InMemoryTable;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Cover;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Outcome;
import dev.grantline.schemas.avro.Pending;

/**
 * The tables that hold the evaluator's state between log records.
 *
 * @param grants each grant as last logged. The caller keeps it; the evaluator reads and prunes it
 * @param objects every other object as last logged
 * @param covers what each grant covered when it was last evaluated
 * @param references the re-keyed side of the join
 * @param outcomes each subject's last result
 * @param counters grants per permission, tallies, and refused references
 * @param pending what the open snapshot has changed
 */
public record Tables(
    Table<ObjectState> grants,
    Table<ObjectState> objects,
    Table<Cover> covers,
    Shelves references,
    Table<Outcome> outcomes,
    Table<Long> counters,
    Table<Pending> pending) {

  static Tables inMemory() {
    return new Tables(
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryIndex(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>());
  }

  /** The part of each table that belongs to one cluster. */
  public Tables of(String cluster) {
    String prefix = Keys.of(cluster);
    return new Tables(
        grants.under(prefix),
        objects.under(prefix),
        covers.under(prefix),
        references.under(prefix),
        outcomes.under(prefix),
        counters.under(prefix),
        pending.under(prefix));
  }
}
