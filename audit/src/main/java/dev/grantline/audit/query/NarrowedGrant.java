package dev.grantline.audit.query;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.grantline.audit.internal.GrantOwners;
import dev.grantline.audit.model.State;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.kafka.ActorTopic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A grant without those of its permissions that are safe to remove.
 *
 * @param removed how many permissions it loses
 * @param advice what to know before applying it
 * @param manifest YAML. If what remains takes several grants, the new ones come first, so that
 *     applying them in order never revokes anything that remains
 */
public record NarrowedGrant(
    String cluster, End grant, int removed, List<String> advice, String manifest) {

  /** One for each grant behind a safe item, if the caller may see the grant's namespace. */
  public static Answer<NarrowedGrant> of(Answer<Unused> unused, Filter filter, Queries queries) {
    Map<String, SetMultimap<ObjectId, Permission>> safe = new TreeMap<>();
    for (Unused item : unused.items()) {
      String home = item.to().namespace();
      for (String name : item.grants()) {
        if (Unused.SAFE.equals(item.verdict())
            && queries.sight().sees(item.cluster(), home)
            && filter.admitsGrants(home, List.of(name))) {
          safe.computeIfAbsent(item.cluster(), none -> LinkedHashMultimap.create())
              .put(
                  CoveringGrants.PermissionKey.of(item.cluster(), item.from(), item.to())
                      .grant(name),
                  Permissions.between(item.from().id(), item.to().id()));
        }
      }
    }
    List<NarrowedGrant> items = new ArrayList<>();
    safe.forEach(
        (cluster, grants) -> {
          State latest = queries.latest(cluster);
          GrantDrafts drafts = new GrantDrafts(latest);
          for (ObjectId id : grants.keySet()) {
            // A topology that lags can leave a grant in the trail that the log has seen go.
            ObjectState grant = latest.object(id);
            if (grant != null) {
              items.add(narrow(cluster, grant, grants.get(id), drafts));
            }
          }
        });
    return new Answer<>(items, unused.gaps(), unused.notes());
  }

  private static NarrowedGrant narrow(
      String cluster, ObjectState grant, Set<Permission> removed, GrantDrafts drafts) {
    ObjectId id = grant.getId();
    GrantSpec spec = (GrantSpec) requireNonNull(grant.getSpec());
    List<GrantSpec> specs = remaining(spec, removed);
    List<String> advice = new ArrayList<>();
    GrantOwners.whereToChange(grant, /* seesTemplates= */ false).ifPresent(advice::add);
    if (specs.isEmpty() && !Kind.REFERENCE_GRANT.is(id)) {
      advice.add(
          "Nothing remains of it, and an empty one is rejected. Delete it: kubectl delete -n %s %s"
              .formatted(id.getNamespace(), ActorTopic.nameOf(id)));
      return new NarrowedGrant(cluster, End.of(id), removed.size(), advice, "");
    } else if (specs.isEmpty()) {
      advice.add("Nothing remains of it, so it can be deleted instead.");
    } else if (specs.size() > 1) {
      advice.add("What remains takes %d grants. Apply all of them.".formatted(specs.size()));
    }
    StringBuilder yaml = new StringBuilder();
    specs.stream()
        .skip(1)
        .forEach(part -> yaml.append(drafts.beside(id, "-part", part)).append("---\n"));
    GrantSpec own =
        new GrantSpec(
            specs.isEmpty() ? List.of() : specs.get(0).getFrom(),
            specs.isEmpty() ? List.of() : specs.get(0).getTo(),
            "",
            spec.getAnnotations());
    yaml.append(GrantManifest.of(id, grant.getLabels(), own));
    return new NarrowedGrant(cluster, End.of(id), removed.size(), advice, yaml.toString());
  }

  /**
   * One spec for all the from entries that lose the same to entries. Entries for a kind that
   * Grantline does not know are kept, since a newer SolAr may know it.
   */
  private static List<GrantSpec> remaining(GrantSpec spec, Set<Permission> removed) {
    SetMultimap<GrantFrom, GrantTo> lost = GrantDrafts.pairs(removed);
    return GrantDrafts.specs(spec.getFrom().stream().distinct().toList(), lost).stream()
        .map(
            losing ->
                new GrantSpec(
                    losing.getFrom(),
                    spec.getTo().stream().filter(to -> !losing.getTo().contains(to)).toList(),
                    "",
                    Map.of()))
        .filter(left -> !left.getTo().isEmpty())
        .toList();
  }
}
