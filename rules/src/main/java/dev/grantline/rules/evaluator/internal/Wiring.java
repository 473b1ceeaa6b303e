package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.evaluator.Results;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import org.jspecify.annotations.Nullable;

/**
 * The way from a {@link TableUpdater} to its cluster's {@link Join}. In the topology it leads
 * through the KTable of grants. Each call returns when the join has dealt with it.
 */
public interface Wiring {
  /** Puts a grant in the table of grants, or deletes it, and then tells {@link Join#changed}. */
  void grant(ObjectId id, @Nullable ObjectState after);

  /** Passes any other object to {@link Join#changed}. */
  void object(ObjectId id, @Nullable ObjectState after);

  /** Calls {@link Join#proceed}. */
  void proceed();

  /** All results up to {@link ClusterEvaluator#progress} are written. */
  default void settled() {}

  /** For tables on the heap, where nothing stands between the two. */
  static Wiring direct(Tables tables, Join join, Results results) {
    return new Wiring() {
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
