package dev.grantline.topology;

import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.jspecify.annotations.Nullable;

/** A value on its way to one of the result topics. Null bytes are a tombstone. */
record OutputRecord(String topic, byte @Nullable [] bytes) {
  static final Serde<OutputRecord> SERDE =
      Serdes.serdeFrom(
          (name, output) -> output.bytes(),
          (name, bytes) -> {
            throw new IllegalStateException("results are only written");
          });
}
