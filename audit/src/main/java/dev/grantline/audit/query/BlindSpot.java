package dev.grantline.audit.query;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A gap: a time for which the log cannot say what happened in a cluster.
 *
 * @param to null if it has not ended
 * @param reason a phrase that follows the cluster's name
 */
public record BlindSpot(String cluster, Instant from, @Nullable Instant to, String reason) {}
