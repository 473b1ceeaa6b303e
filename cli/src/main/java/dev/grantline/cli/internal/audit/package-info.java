/** The {@code audit} commands, which ask who had access when. */
@NullMarked
package dev.grantline.cli.internal.audit;

import org.jspecify.annotations.NullMarked;
