/**
 * The evaluator's parts. They are not offered to other programs.
 *
 * <p>{@code ClusterEvaluator} queues a cluster's records, {@code LogRecordApplier} turns each into
 * changes to the tables of grants and objects, and {@code GrantJoin} works out what those changes
 * mean. All three work in small steps and can stop after any, so no change is too large to commit.
 */
@NullMarked
package dev.grantline.rules.evaluator.internal;

import org.jspecify.annotations.NullMarked;
