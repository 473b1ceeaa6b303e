/** Parts of the rules that Grantline's modules share. They are no part of its public API. */
@NullMarked
package dev.grantline.rules.internal;

import org.jspecify.annotations.NullMarked;
