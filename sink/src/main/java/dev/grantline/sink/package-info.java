/**
 * From desired state to the cluster. {@code WritePlanner} decides what to write, {@code Reconciler}
 * decides when, and {@code ClusterWriter} sends it.
 */
@NullMarked
package dev.grantline.sink;

import org.jspecify.annotations.NullMarked;
