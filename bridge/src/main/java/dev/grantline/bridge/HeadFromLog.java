package dev.grantline.bridge;

import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.ClusterReleased;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.Source;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Derives a cluster's head from its log. Every kind is then due a full snapshot. */
final class HeadFromLog {
  private final String cluster;
  private final SortedSet<String> kinds = new TreeSet<>();

  /** For the kinds whose last snapshot has no end marker: where its gap began. */
  private final Map<String, Instant> gapSince = new HashMap<>();

  private List<String> snapshotKinds = List.of();
  private @Nullable Logged last;
  private long offset;
  private @Nullable Source source;
  private boolean retired;

  HeadFromLog(String cluster) {
    this.cluster = cluster;
  }

  void add(Logged logged, long at) {
    Event event = logged.event();
    if (last != null
        && event.getSequence() <= last.event().getSequence()
        && !event.getTime().isAfter(last.event().getTime())) {
      return; // a copy of an old record
    }
    last = logged;
    offset = at;
    if (event.getBody() instanceof SnapshotBegan began) {
      source = began.getSource();
      snapshotKinds = began.getKinds();
      if (began.getGapSince() != null) {
        snapshotKinds.forEach(kind -> gapSince.put(kind, began.getGapSince()));
      }
    } else if (event.getBody() instanceof SnapshotEnded) {
      kinds.addAll(snapshotKinds);
      snapshotKinds.forEach(gapSince::remove);
    } else if (event.getBody() instanceof ClusterReleased released) {
      source = null;
      retired = released.getRetired();
    }
  }

  /** The next record's time will be no earlier than the one given. */
  @Nullable Head toHead(Instant notBefore) {
    if (last == null) {
      return null;
    }
    Instant time = last.event().getTime();
    List<KindCoverage> coverage =
        kinds.stream()
            .map(kind -> new KindCoverage(kind, gapSince.getOrDefault(kind, time), true))
            .toList();
    return new Head(
        cluster,
        last.event().getSequence(),
        last.hash(),
        time.isBefore(notBefore) ? notBefore : time,
        offset,
        source,
        retired,
        0,
        coverage);
  }
}
