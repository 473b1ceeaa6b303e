package dev.grantline.bridge;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** For each kind, when the log last matched the cluster, and whether a diff can be trusted. */
final class KindSyncTimes {
  private final SortedMap<String, KindCoverage> kinds = new TreeMap<>();

  KindSyncTimes(List<KindCoverage> saved) {
    saved.forEach(coverage -> kinds.put(coverage.getKind(), coverage));
  }

  boolean needsFullSnapshot(List<Kind> covered) {
    return covered.stream()
        .map(kind -> kinds.get(kind.qualifiedName()))
        .anyMatch(known -> known == null || known.getFullSnapshotDue());
  }

  /** Null if none of the kinds was ever in sync. */
  @Nullable Instant gapSince(List<Kind> covered) {
    return known(covered)
        .map(KindCoverage::getInSyncAt)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  /** The latest time at which any kind was in sync. */
  Instant latest() {
    return kinds.values().stream()
        .map(KindCoverage::getInSyncAt)
        .max(Comparator.naturalOrder())
        .orElse(Instant.EPOCH);
  }

  void inSync(Collection<Kind> covered, Instant time) {
    for (Kind kind : covered) {
      kinds.put(kind.qualifiedName(), new KindCoverage(kind.qualifiedName(), time, false));
    }
  }

  /** Moves the kinds' in-sync time back to the start of a gap that was noticed only later. */
  void startGap(List<Kind> covered, Instant time) {
    for (KindCoverage known : known(covered).toList()) {
      if (known.getInSyncAt().isAfter(time)) {
        String kind = known.getKind();
        kinds.put(kind, new KindCoverage(kind, time, known.getFullSnapshotDue()));
      }
    }
  }

  void markFullSnapshotDue() {
    kinds.replaceAll((kind, known) -> new KindCoverage(kind, known.getInSyncAt(), true));
  }

  /** A kind that was never in sync stays unknown, so its first snapshot still follows no gap. */
  void markFullSnapshotDue(List<Kind> covered) {
    for (KindCoverage known : known(covered).toList()) {
      kinds.put(known.getKind(), new KindCoverage(known.getKind(), known.getInSyncAt(), true));
    }
  }

  /**
   * For a family that is no longer watched, keeps only the start of its gap. With its other kinds
   * unknown, its next snapshot is full, and no flag is left that would read as an outage.
   */
  void setAside(ApiFamily family) {
    family.essential().stream()
        .filter(kind -> kind != family.grant())
        .forEach(kind -> kinds.remove(kind.qualifiedName()));
    kinds.computeIfPresent(
        family.grant().qualifiedName(),
        (kind, known) -> new KindCoverage(kind, known.getInSyncAt(), false));
  }

  List<KindCoverage> toList() {
    return List.copyOf(kinds.values());
  }

  private Stream<KindCoverage> known(List<Kind> covered) {
    return covered.stream().map(kind -> kinds.get(kind.qualifiedName())).filter(Objects::nonNull);
  }
}
