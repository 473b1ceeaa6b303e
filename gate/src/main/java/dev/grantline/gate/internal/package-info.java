/** What the gate's packages share, and no other program should build on. */
@NullMarked
package dev.grantline.gate.internal;

import org.jspecify.annotations.NullMarked;
