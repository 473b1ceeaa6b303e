package dev.grantline.audit.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.SetMultimap;
import dev.grantline.audit.internal.GrantOwners;
import dev.grantline.audit.model.State;
import dev.grantline.kube.manifest.GrantManifest;
import dev.grantline.rules.Permissions;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to apply to give back the permissions that a revocation took, and to change nothing else.
 *
 * @param manifest null if every one of them is back already
 */
record LostAccessRemedy(@Nullable String manifest, List<String> advice) {
  static final LostAccessRemedy NONE = new LostAccessRemedy(null, List.of());

  /**
   * The grant as it was would undo any later edit, and bring back entries that were not lost. So it
   * is offered only if it is gone, and if everything that it permitted is still missing.
   *
   * @param before the grant just before the revocation
   */
  static LostAccessRemedy of(
      ObjectState before, List<Permission> lost, State latest, boolean seesTemplates) {
    List<Permission> missing = lost.stream().filter(one -> !latest.covers(one)).toList();
    if (missing.isEmpty()) {
      return new LostAccessRemedy(null, List.of("All of these permissions are back already."));
    }
    ObjectState now = latest.object(before.getId());
    List<String> advice =
        Stream.concat(Stream.ofNullable(now), Stream.of(before))
            .flatMap(grant -> GrantOwners.whereToChange(grant, seesTemplates).stream())
            .limit(1)
            .toList();
    if (now == null && advice.isEmpty() && missing.size() == Permissions.of(before).size()) {
      GrantSpec spec = (GrantSpec) requireNonNull(before.getSpec());
      return new LostAccessRemedy(
          GrantManifest.of(before.getId(), before.getLabels(), spec), advice);
    }
    GrantDrafts drafts = new GrantDrafts(latest);
    SetMultimap<GrantFrom, GrantTo> pairs = GrantDrafts.pairs(missing);
    return new LostAccessRemedy(
        GrantDrafts.specs(pairs.keySet(), pairs).stream()
            .map(spec -> drafts.beside(before.getId(), "-restored", spec))
            .collect(joining("---\n")),
        advice);
  }
}
