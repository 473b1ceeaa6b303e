/** Each cluster's current status, for the status command and for metrics. */
@NullMarked
package dev.grantline.audit.fleet;

import org.jspecify.annotations.NullMarked;
