/** What {@code grantline migrate} does with a migration. */
@NullMarked
package dev.grantline.gate.migrate.internal;

import org.jspecify.annotations.NullMarked;
