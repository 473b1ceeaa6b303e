/** The flags that commands of several packages share. */
@NullMarked
package dev.grantline.cli.internal.options;

import org.jspecify.annotations.NullMarked;
