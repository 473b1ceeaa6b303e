package dev.grantline.bridge;

import com.google.common.collect.Sets;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Makes a full snapshot of one family bring full snapshots of the others. The topology takes any
 * full snapshot for the end of a hole, and the records that were lost may have been of any family.
 */
final class FullSnapshotPairing {
  private final Set<ApiFamily> families;
  private final Set<ApiFamily> owed = EnumSet.noneOf(ApiFamily.class);
  private final Set<ApiFamily> fullSinceStart = EnumSet.noneOf(ApiFamily.class);

  FullSnapshotPairing(Set<ApiFamily> families) {
    this.families = families;
  }

  /** Call whenever the bridge starts over. */
  void start() {
    fullSinceStart.clear();
  }

  /**
   * Call before a family's snapshot. Marks the others that are now due a full one, and returns
   * them.
   */
  List<ApiFamily> before(ApiFamily family, KindSyncTimes sync) {
    if (!sync.needsFullSnapshot(family.essential())) {
      return List.of();
    }
    fullSinceStart.add(family);
    if (owed.remove(family)) {
      return List.of();
    }
    List<ApiFamily> others =
        Sets.difference(families, fullSinceStart).stream()
            .filter(other -> sync.gapSince(other.essential()) != null)
            .toList();
    owed.addAll(others);
    others.forEach(other -> sync.markFullSnapshotDue(other.essential()));
    return others;
  }
}
