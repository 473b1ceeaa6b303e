package dev.grantline.gate.check;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.grantline.gate.report.Place;
import dev.grantline.gate.report.Row;
import dev.grantline.rules.Link;
import dev.grantline.rules.NearMisses;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Rule;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.View;
import dev.grantline.rules.internal.MisplacedGrants;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One cluster's objects and permissions once the base or the proposed version is applied. */
final class ClusterState implements View {
  /** The place of what is in the cluster, and in no file. */
  private static final Place LIVE = new Place("(live)", 0);

  private static final int MAX_NEAR_MISSES = 3;

  private final Map<ObjectId, ObjectState> objects;
  private final Map<ObjectId, Place> places;
  private final ListMultimap<String, ObjectState> byKind = ArrayListMultimap.create();
  private final ListMultimap<List<String>, ObjectState> byKindAndNamespace =
      ArrayListMultimap.create();
  private final ListMultimap<Permission, ObjectId> grants =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();
  private final ListMultimap<List<Object>, ObjectState> grantsByEntries =
      ArrayListMultimap.create();
  private final SetMultimap<String, String> openToProfiles = HashMultimap.create();

  private final MisplacedGrants misplaced = new MisplacedGrants(this::all, /* complete= */ false);

  ClusterState(Map<ObjectId, ObjectState> objects, Map<ObjectId, Place> places) {
    this.objects = objects;
    this.places = places;
    for (ObjectState object :
        objects.values().stream().sorted(comparing(ObjectState::getId, Row.BY_NAME)).toList()) {
      ObjectId id = object.getId();
      byKind.put(Keys.kindPart(id), object);
      byKindAndNamespace.put(List.of(Keys.kindPart(id), id.getNamespace()), object);
      for (Permission permission : Permissions.of(object)) {
        grants.put(permission, id);
        grantsByEntries.put(List.of(permission.getFrom(), permission.getTo()), object);
        if (Kind.PROFILE.is(Permissions.from(permission))) {
          openToProfiles.put(permission.getFrom().getNamespace(), permission.getNamespace());
        }
      }
    }
  }

  /** Makes an object that no manifest holds, but that the cluster would have. */
  static ObjectState simulated(
      ObjectId id, String uid, Map<String, String> labels, @Nullable Object spec) {
    return new ObjectState(id, uid, 0L, "", null, labels, null, false, List.of(), spec);
  }

  @Override
  public @Nullable ObjectState object(ObjectId id) {
    return objects.get(id);
  }

  @Override
  public boolean covers(Permission permission) {
    return grants.containsKey(givenFor(permission));
  }

  /**
   * The narrowest permission that grants give and that is enough for one. Without any, that one.
   */
  Permission givenFor(Permission needed) {
    return Permissions.sufficientFor(needed).stream()
        .filter(grants::containsKey)
        .findFirst()
        .orElse(needed);
  }

  boolean has(ObjectId id) {
    return objects.containsKey(id);
  }

  List<ObjectState> all(Kind kind) {
    return byKind.get(Keys.kindPart(kind));
  }

  /** Of every family. */
  List<ObjectState> grants() {
    return ApiFamily.ALL.stream().flatMap(family -> all(family.grant()).stream()).toList();
  }

  List<ObjectState> all(Kind kind, String namespace) {
    return byKindAndNamespace.get(List.of(Keys.kindPart(kind), namespace));
  }

  Set<Permission> permissions() {
    return grants.keySet();
  }

  /** Those that give exactly this permission, in order of name. */
  List<ObjectId> grantsCovering(Permission permission) {
    return grants.get(permission);
  }

  /** Every namespace in which a Profile might see Targets. The rules say whether it does. */
  Set<String> namespacesOpenTo(ObjectId profile) {
    return Sets.union(Set.of(profile.getNamespace()), openToProfiles.get(profile.getNamespace()));
  }

  /** The references that objects make by name. */
  List<Link> references() {
    return Stream.concat(Stream.of(Rule.values()).map(Rule::from), Stream.of(Kind.values()))
        .distinct()
        .flatMap(kind -> all(kind).stream())
        .flatMap(object -> NamedReference.all(object).stream())
        .toList();
  }

  /** The grants that would give a missing permission, but were put in the wrong namespace. */
  Stream<ObjectState> misplacedFor(Permission needed) {
    return Permissions.sufficientFor(needed).stream()
        .flatMap(one -> grantsByEntries.get(List.of(one.getFrom(), one.getTo())).stream())
        .distinct()
        .filter(grant -> misplaced.isMisplaced(grant.getId(), needed));
  }

  List<String> nearMisses(Permission needed) {
    return Stream.concat(
            misplacedFor(needed),
            ApiFamily.ALL.stream()
                .flatMap(family -> all(family.grant(), needed.getNamespace()).stream()))
        .flatMap(grant -> NearMisses.between(grant, needed).stream())
        .limit(MAX_NEAR_MISSES)
        .toList();
  }

  /** The earliest place, by file and line, where any of the objects is written. */
  Place firstPlace(Stream<ObjectId> ids) {
    return ids.map(places::get)
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(LIVE);
  }

  /** As in {@code ReferenceGrant catalog/team-a (from GrantTemplate teams)}. */
  String describe(ObjectId grant) {
    return Names.describe(grant)
        + Tenancy.of(requireNonNull(objects.get(grant)))
            .map(tenancy -> " (from GrantTemplate " + tenancy.template() + ")")
            .orElse("");
  }

  boolean isInAFile(ObjectId id) {
    return places.containsKey(id);
  }

  Place place(ObjectId id) {
    return places.getOrDefault(id, LIVE);
  }
}
