/** The commands that work on manifests: {@code gate}, {@code lint} and {@code migrate}. */
@NullMarked
package dev.grantline.cli.internal.gate;

import org.jspecify.annotations.NullMarked;
