package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Results;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import org.jspecify.annotations.Nullable;

/**
 * The way from a {@link LogRecordApplier} to its cluster's {@link GrantJoin}. In the topology it
 * leads through the KTable of grants. Each call returns when the join has dealt with it.
 */
public interface JoinForwarder {
  /**
   * Puts a grant in the table of grants, or deletes it, and then tells {@link GrantJoin#changed}.
   */
  void grant(ObjectId id, @Nullable ObjectState after);

  /** Passes any other object to {@link GrantJoin#changed}. */
  void object(ObjectId id, @Nullable ObjectState after);

  /** Calls {@link GrantJoin#proceed}. */
  void proceed();

  /** All results up to {@link ClusterEvaluator#progress} are written. */
  default void settled() {}

  /** For tables on the heap, where nothing stands between the two. */
  static JoinForwarder direct(Tables tables, GrantJoin join, Results results) {
    return new JoinForwarder() {
      @Override
      public void grant(ObjectId id, @Nullable ObjectState after) {
        if (after == null) {
          tables.grants().delete(Keys.of(id));
        } else {
          tables.grants().put(Keys.of(id), after);
        }
        join.changed(id, after, results);
      }

      @Override
      public void object(ObjectId id, @Nullable ObjectState after) {
        join.changed(id, after, results);
      }

      @Override
      public void proceed() {
        join.proceed(results);
      }
    };
  }
}
