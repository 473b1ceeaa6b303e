package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ClusterWork;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.OpenRevocation;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.QueuedRecord;
import dev.grantline.schemas.avro.SetMember;

/**
 * One cluster's unfinished work. When it has none, only {@code state} holds anything.
 *
 * @param queue the records that wait, by their place
 * @param parts the parts of a large object, until its own record comes
 * @param subjects the subjects that the current record affects and that are not yet evaluated
 * @param flips the permissions that it opened or closed, if any reference can need them
 * @param revocations its revocations, by grant
 * @param withdrawn the objects that some subject no longer wants created or deleted
 */
public record WorkTables(
    Table<ClusterWork> state,
    Table<QueuedRecord> queue,
    Table<ObjectState> parts,
    Table<SetMember> subjects,
    Table<PermissionChange> flips,
    Table<OpenRevocation> revocations,
    Table<SetMember> withdrawn) {

  public static WorkTables inMemory() {
    return new WorkTables(
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>(),
        new InMemoryTable<>());
  }

  /** One cluster's share of a partition's tables. */
  public WorkTables of(String cluster) {
    String prefix = Keys.of(cluster);
    return new WorkTables(
        state.under(prefix),
        queue.under(prefix),
        parts.under(prefix),
        subjects.under(prefix),
        flips.under(prefix),
        revocations.under(prefix),
        withdrawn.under(prefix));
  }
}
