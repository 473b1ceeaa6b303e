/** What Grantline's modules share about records. It is not offered to other programs. */
@NullMarked
package dev.grantline.schemas.internal;

import org.jspecify.annotations.NullMarked;
