/** Shared between Grantline's modules, and no part of its public API. */
@NullMarked
package dev.grantline.kube.internal;

import org.jspecify.annotations.NullMarked;
