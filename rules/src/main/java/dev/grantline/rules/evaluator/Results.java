package dev.grantline.rules.evaluator;

import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.TrailRecord;
import org.jspecify.annotations.Nullable;

/** Receives what the evaluator decides, in a reproducible order. */
public interface Results {
  /** A record of the desired topic. Null withdraws the key. */
  void desired(String key, @Nullable Desired desired);

  void trail(TrailRecord record);

  /**
   * A change to a grant opened permissions that no grant covered. This is an alert, and no part of
   * the trail. Its body is a {@code Revocation} whose totals are of what was opened.
   */
  default void opening(TrailRecord record) {}
}
