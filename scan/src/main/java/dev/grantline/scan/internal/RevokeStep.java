package dev.grantline.scan.internal;

import dev.grantline.audit.query.End;

/**
 * One row of what {@code revoke} will do, or of what that leads to.
 *
 * @param action edit, delete, revoke, workload, reverts, restore or skip
 */
public record RevokeStep(String cluster, String action, End object, String detail) {}
