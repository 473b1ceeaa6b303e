/** Kafka client code that Grantline's modules share. It is not offered to other programs. */
@NullMarked
package dev.grantline.schemas.kafka.internal;

import org.jspecify.annotations.NullMarked;
