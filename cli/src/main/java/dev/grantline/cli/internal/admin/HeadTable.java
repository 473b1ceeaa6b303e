package dev.grantline.cli.internal.admin;

import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Prints where each cluster's log ends, as {@code export} and {@code restore} report it. */
final class HeadTable {
  private record Item(String cluster, long sequence, String head, @Nullable Instant lastHeard) {
    static Item of(Head head) {
      String hash = Hashes.hex(head.getHash());
      return new Item(head.getCluster(), head.getSequence(), hash, Checkpoints.lastHeard(head));
    }
  }

  private HeadTable() {}

  static void print(Collection<Head> heads, OutputOptions output) {
    output.printItems(
        heads.stream().map(Item::of).toList(),
        List.of("cluster", "sequence", "last heard", "head"),
        item ->
            List.of(item.cluster, item.sequence, Objects.toString(item.lastHeard, ""), item.head),
        "Warning: the log is empty.");
  }
}
