/** The {@code demo} command, which narrates one revocation on this machine. */
@NullMarked
package dev.grantline.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
