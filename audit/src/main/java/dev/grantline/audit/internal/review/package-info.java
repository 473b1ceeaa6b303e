/** The access review of one namespace, as a folder of files that can be handed to an auditor. */
@NullMarked
package dev.grantline.audit.internal.review;

import org.jspecify.annotations.NullMarked;
