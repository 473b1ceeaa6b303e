/** How Grantline's modules notice that a topic was lost. It is not offered to other programs. */
@NullMarked
package dev.grantline.schemas.kafka.internal;

import org.jspecify.annotations.NullMarked;
