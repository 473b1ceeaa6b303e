/** What all commands share. The commands are in the packages below, by what they serve. */
@NullMarked
package dev.grantline.cli.internal;

import org.jspecify.annotations.NullMarked;
