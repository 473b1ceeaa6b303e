/** The commands that keep running, and how a process starts and supervises its roles. */
@NullMarked
package dev.grantline.cli.internal.roles;

import org.jspecify.annotations.NullMarked;
