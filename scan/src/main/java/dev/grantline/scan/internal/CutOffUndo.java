package dev.grantline.scan.internal;

import com.google.common.collect.Lists;
import dev.grantline.audit.query.End;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Cluster;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Puts back the entries that {@link NamespaceCutOff} removed in one cluster, and nothing else. */
public record CutOffUndo(Cluster cluster, UndoFile.ClusterCuts cuts) {
  /**
   * Says what is to be put back, and does so if {@code writing}. An entry that is there is left.
   *
   * @param failures is told of each grant that the server refuses
   */
  public List<RevokeStep> run(boolean writing, Consumer<String> failures)
      throws InterruptedException {
    List<RevokeStep> steps = new ArrayList<>();
    try (Api api = cluster.connect()) {
      String uid = NamespaceCutOff.uidOf(api);
      if (!uid.isEmpty() && !cuts.uid().isEmpty() && !uid.equals(cuts.uid())) {
        throw new Problem(
            "The context %s leads to another cluster than the one that was cut off."
                .formatted(cuts.context()));
      }
      // A grant that was cut twice comes back as it was last.
      for (GrantCut cut : Lists.reverse(cuts.grants())) {
        try {
          restoreDespiteEdits(api, cut, writing).ifPresent(steps::add);
        } catch (ApiFailure e) {
          if (e.status() == ApiFailure.NO_ANSWER) {
            throw e;
          }
          failures.accept(
              "%s in %s was not restored. %s"
                  .formatted(Names.describe(cut.id()), cluster.name(), e.getMessage()));
        }
      }
    }
    return Lists.reverse(steps);
  }

  private Optional<RevokeStep> restoreDespiteEdits(Api api, GrantCut cut, boolean writing)
      throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return restore(api, cut, writing);
      } catch (ApiFailure e) {
        if (e.status() != ApiFailure.CONFLICT || attempt == NamespaceCutOff.ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private Optional<RevokeStep> restore(Api api, GrantCut cut, boolean writing)
      throws InterruptedException {
    JsonNode present = api.getIfPresent(cut.objectPath());
    if (present.isMissingNode() && !cut.kept().isEmpty()) {
      return step("skip", cut, "someone has deleted it since, so it stays deleted");
    }
    if (present.isMissingNode()) {
      ObjectNode grant = (ObjectNode) cut.grant().deepCopy();
      // The items of a list need not name their kind.
      grant
          .put("kind", cut.kind().toString())
          .put(
              "apiVersion",
              cut.path().substring("/apis/".length(), cut.path().indexOf("/namespaces/")));
      if (writing) {
        api.send("POST", cut.path(), grant);
      }
      return step("restore", cut, "is created again");
    }
    List<JsonNode> from = new ArrayList<>(present.at("/spec/from").valueStream().toList());
    List<JsonNode> original = cut.grant().at("/spec/from").valueStream().toList();
    List<JsonNode> missing =
        cut.removed().stream().filter(entry -> !from.contains(entry)).distinct().toList();
    if (missing.isEmpty()) {
      return Optional.empty();
    }
    missing.forEach(entry -> from.add(Math.min(original.indexOf(entry), from.size()), entry));
    if (writing) {
      api.send("PATCH", cut.objectPath(), GrantCut.patch(present, from));
    }
    boolean sameTo = present.at("/spec/to").equals(cut.grant().at("/spec/to"));
    return step(
        "restore",
        cut,
        "gets its entries back"
            + (sameTo ? "" : "; its to entries have changed since, and apply to them too"));
  }

  private Optional<RevokeStep> step(String action, GrantCut cut, String detail) {
    return Optional.of(new RevokeStep(cluster.name(), action, End.of(cut.id()), detail));
  }
}
