/** The audit queries' names, parameters and columns, which the command line and the API share. */
@NullMarked
package dev.grantline.audit.question;

import org.jspecify.annotations.NullMarked;
