/** Code that the server and the mirror share. It is not offered to other programs. */
@NullMarked
package dev.grantline.audit.internal;

import org.jspecify.annotations.NullMarked;
