/**
 * Checks on manifests: what a change does to access, and what is wrong in one revision. A change
 * has two versions, base and proposed. Released names say "sides", and "head" for the second.
 */
@NullMarked
package dev.grantline.gate;

import org.jspecify.annotations.NullMarked;
