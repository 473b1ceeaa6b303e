/** Deletes the grants whose time has passed. Start at {@code GrantExpirer}. */
@NullMarked
package dev.grantline.sink.internal;

import org.jspecify.annotations.NullMarked;
