package dev.grantline.cli.faults;

import dev.grantline.cli.harness.Installation;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.kafka.Topic;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What a trail admits that it may have missed. */
final class TrailGaps {
  private TrailGaps() {}

  /** The kinds, each as Kind.group, that were in a gap at some time. */
  static List<String> at(Instant time, Installation grantline, String cluster) {
    return grantline.records().read(Topic.ACCESS, cluster, Codec.TRAIL::decode).stream()
        .filter(record -> !record.getTime().isBefore(time))
        .flatMap(
            record ->
                record.getBody() instanceof Gap gap && !gap.getSince().isAfter(time)
                    ? gap.getKinds().stream()
                    : Stream.empty())
        .toList();
  }
}
