/** The commands with which an operator sets up, inspects, backs up and removes Grantline. */
@NullMarked
package dev.grantline.cli.internal.admin;

import org.jspecify.annotations.NullMarked;
