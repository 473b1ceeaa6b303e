package dev.grantline.scan.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.grantline.audit.internal.GrantOwners;
import dev.grantline.audit.query.End;
import dev.grantline.kube.Api;
import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Cluster;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.internal.ServedKinds;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Takes one namespace out of the from entries of every grant in one cluster. */
public final class NamespaceCutOff {
  static final int ATTEMPTS = 5;

  private record Listed(GrantCut cut, JsonNode read) {}

  private final Cluster cluster;
  private final String namespace;
  private final Set<ApiFamily> families;
  private final List<String> notes = new ArrayList<>();
  private List<Listed> planned = List.of();
  private String uid = "";

  public NamespaceCutOff(Cluster cluster, String namespace, Set<ApiFamily> families) {
    this.cluster = cluster;
    this.namespace = namespace;
    this.families = families;
  }

  public String cluster() {
    return cluster.name();
  }

  /** What the preview could not see. */
  public List<String> notes() {
    return notes;
  }

  /** Reads the cluster, and says what would change. Throws if its grants cannot be listed. */
  public List<RevokeStep> preview() throws InterruptedException {
    try (Api api = cluster.connect()) {
      planned = list(api);
      uid = uidOf(api);
    }
    ListedCluster listed = ListedCluster.of(cluster, families);
    listed.skipped().forEach(family -> notes.add(family.skipped()));
    if (!listed.unread().isEmpty()) {
      notes.add(
          "More may lose access in %s, where these could not be listed: %s."
              .formatted(cluster.name(), Joiner.on(", ").join(listed.unread().keySet())));
    }
    List<RevokeStep> steps = new ArrayList<>();
    for (Listed each : planned) {
      GrantCut cut = each.cut();
      String kinds =
          cut.removed().stream()
              .map(entry -> entry.path("kind").asString(""))
              .collect(joining(", "));
      steps.add(
          step(
              cut.kept().isEmpty() ? "delete" : "edit",
              cut.id(),
              (cut.kept().isEmpty()
                      ? "has only entries for this namespace: "
                      : "keeps its other entries, and loses: ")
                  + kinds));
      GrantOwners.whereToChange(
              new Normaliser(Set.of(GrantOwners.ARGO_TRACKING_ID))
                  .normalise(cut.kind(), each.read()),
              true)
          .ifPresent(advice -> steps.add(step("reverts", cut.id(), advice)));
    }
    LostAccess lost = new LostAccess(listed, namespace);
    lost.references()
        .forEach(
            link ->
                steps.add(
                    step("revoke", link.from(), "loses access to " + Names.describe(link.to()))));
    lost.workloads()
        .forEach(
            workload ->
                steps.add(
                    new RevokeStep(
                        cluster.name(), "workload", workload.target(), workload.effect())));
    return steps;
  }

  /** Saves what the preview found, so that a file that cannot be written stops all changes. */
  public void saveTo(UndoFile undo) {
    undo.add(cluster, uid, Lists.transform(planned, Listed::cut));
  }

  /**
   * Makes the changes, and reads the cluster again. A grant that someone edits meanwhile is read
   * and cut anew. Returns a sentence for each grant that still admits the namespace.
   */
  public List<String> apply(Optional<UndoFile> undo) throws InterruptedException {
    Map<ObjectId, String> refusals = new HashMap<>();
    try (Api api = cluster.connect()) {
      for (int attempt = 0; attempt < ATTEMPTS && !planned.isEmpty(); attempt++) {
        undo.ifPresent(this::saveTo);
        boolean conflicted = false;
        for (Listed each : planned) {
          try {
            write(api, each);
          } catch (ApiFailure e) {
            if (e.status() == ApiFailure.NO_ANSWER) {
              throw e;
            }
            if (e.status() == ApiFailure.CONFLICT || e.status() == ApiFailure.NOT_FOUND) {
              undo.ifPresent(file -> file.drop(cluster, each.cut()));
            }
            conflicted |=
                e.status() == ApiFailure.CONFLICT || e.status() == ApiFailure.TOO_MANY_REQUESTS;
            refusals.put(each.cut().id(), String.valueOf(e.getMessage()));
          }
        }
        planned = list(api);
        if (!conflicted) {
          break;
        }
      }
      return list(api).stream()
          .map(each -> each.cut().id())
          .map(
              id ->
                  "%s in %s still admits %s. %s"
                      .formatted(
                          Names.describe(id),
                          cluster.name(),
                          namespace,
                          refusals.getOrDefault(id, "It is new, or something put it back.")))
          .toList();
    }
  }

  /**
   * A grant counts until it is gone, so one with a finalizer is emptied in place of being deleted.
   */
  private static void write(Api api, Listed each) throws InterruptedException {
    JsonNode metadata = each.read().path("metadata");
    if (each.cut().kept().isEmpty() && metadata.path("finalizers").isEmpty()) {
      api.send(
          "DELETE",
          each.cut().objectPath(),
          Api.preconditions(
              metadata.path("uid").asString(""), metadata.path("resourceVersion").asString("")));
    } else {
      api.send("PATCH", each.cut().objectPath(), GrantCut.patch(each.read(), each.cut().kept()));
    }
  }

  private List<Listed> list(Api api) throws InterruptedException {
    List<Listed> found = new ArrayList<>();
    boolean served = false;
    for (ApiFamily family : families) {
      String collection = new ServedKinds(api, family).path(family.grant()).orElse(null);
      if (collection != null) {
        served = true;
        api.list(
            collection,
            grant ->
                GrantCut.of(collection, grant, namespace)
                    .ifPresent(cut -> found.add(new Listed(cut, grant))));
      }
    }
    if (!served) {
      throw new Problem(
          "It serves no ReferenceGrants of %s. Check --api."
              .formatted(families.stream().map(ApiFamily::title).collect(joining(" or "))));
    }
    return found;
  }

  /** Someone who may edit grants need not be allowed to read kube-system. */
  static String uidOf(Api api) throws InterruptedException {
    try {
      return Strings.nullToEmpty(api.source().getClusterUid());
    } catch (ApiFailure e) {
      if (e.status() != ApiFailure.FORBIDDEN) {
        throw e;
      }
      return "";
    }
  }

  private RevokeStep step(String action, ObjectId object, String detail) {
    return new RevokeStep(cluster.name(), action, End.of(object), detail);
  }
}
