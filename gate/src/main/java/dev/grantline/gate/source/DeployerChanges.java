package dev.grantline.gate.source;

import dev.grantline.gate.report.NotCovered;
import dev.grantline.gate.report.Place;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Reports the changes to Argo CD's and Flux's objects that rendering both sides cannot show. */
final class DeployerChanges {
  private static final String SAME_FILES =
      ", which was taken to hold the files of this change; if it does not, run the gate on that branch";

  private DeployerChanges() {}

  /** All branches are read as the checked files, so a switch to another would show no change. */
  static List<NotCovered> between(Collection<Deployer> before, Deployer after) {
    List<String> causes = new ArrayList<>();
    Deployer.Checkout checkout = after.checkout();
    for (String revision : after.revisions()) {
      if (before.stream()
              .noneMatch(old -> old.revisions().isEmpty() || old.revisions().contains(revision))
          && checkout
              .origins()
              .at(revision, checkout.tree())
              .filter(checkout.tree()::equals)
              .isPresent()) {
        causes.add("now follows " + (revision.isEmpty() ? "HEAD" : revision) + SAME_FILES);
      }
    }
    before.stream()
        .map(old -> after.knownFields().changedBetween(old.spec(), after.spec()))
        .min(Comparator.comparing(List::size))
        .orElse(List.of())
        .forEach(
            field ->
                causes.add(
                    "changes spec.%s, which decides what may be applied or deleted"
                        .formatted(field)));
    return before.isEmpty()
        ? List.of()
        : causes.stream()
            .map(cause -> new NotCovered(Place.of(after.manifest()), after.label() + " " + cause))
            .toList();
  }
}
