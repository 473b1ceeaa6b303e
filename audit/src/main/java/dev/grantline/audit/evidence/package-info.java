/** Exporting the log, and verifying that neither it nor the trail was altered. */
@NullMarked
package dev.grantline.audit.evidence;

import org.jspecify.annotations.NullMarked;
