/** Finds who changed a grant, by joining the log with Kubernetes audit events. */
@NullMarked
package dev.grantline.audit.actors;

import org.jspecify.annotations.NullMarked;
