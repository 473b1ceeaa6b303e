package dev.grantline.bridge;

import com.google.common.collect.Sets;
import dev.grantline.kube.ClusterLoop;
import dev.grantline.kube.internal.NotServed;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which of a bridge's families are followed, and what keeps the others from it. */
final class FamilyStates {
  private final Set<ApiFamily> families;
  private final Set<ApiFamily> followed = EnumSet.noneOf(ApiFamily.class);
  private final Set<ApiFamily> inSync = EnumSet.noneOf(ApiFamily.class);
  private final Map<ApiFamily, RuntimeException> failures = new EnumMap<>(ApiFamily.class);

  FamilyStates(Set<ApiFamily> families) {
    this.families = families;
  }

  void listed(ApiFamily family) {
    followed.add(family);
  }

  /** Returns the families that were not in sync until now. */
  List<ApiFamily> takeInSync(Set<Kind> kinds) {
    List<ApiFamily> entered =
        families.stream()
            .filter(family -> !inSync.contains(family) && kinds.contains(family.grant()))
            .toList();
    inSync.addAll(entered);
    entered.forEach(failures::remove);
    return entered;
  }

  void failed(ApiFamily family, RuntimeException why) {
    followed.remove(family);
    inSync.remove(family);
    failures.put(family, why);
  }

  boolean isAnyFollowed() {
    return !followed.isEmpty();
  }

  /** A family that the cluster does not serve is no trouble, unless the log has seen it served. */
  void report(ClusterLoop.Health health, Predicate<ApiFamily> isInLog) {
    List<String> absent = new ArrayList<>();
    for (ApiFamily family : Sets.difference(families, inSync)) {
      RuntimeException why = failures.get(family);
      if (why instanceof NotServed && !isInLog.test(family)) {
        absent.add(", without " + family.title() + ", which the cluster does not serve");
      } else {
        if (why != null) {
          health.notReady("%s is out of sync. %s".formatted(family.title(), why.getMessage()));
        }
        return;
      }
    }
    health.ready("in sync" + String.join("", absent));
  }
}
