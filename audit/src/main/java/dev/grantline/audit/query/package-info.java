/** Queries about who had access when. Every answer lists the gaps in the log that affect it. */
@NullMarked
package dev.grantline.audit.query;

import org.jspecify.annotations.NullMarked;
