package dev.grantline.rules.evaluator.internal;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Templates;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.SavedScan;
import dev.grantline.schemas.avro.ScanType;
import dev.grantline.schemas.internal.ApiFamily;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the subjects that a change affects, queues them, and keeps the indexes that lead there. */
final class AffectedSubjects {
  private final Table<ObjectState> table;
  private final ObjectLookup objects;
  private final ReferenceIndex references;
  private final SubjectQueue queue;
  private final boolean restate;
  private final ResumableScans scans;
  private final ProfileMatcher profiles;

  AffectedSubjects(
      Tables tables,
      ObjectLookup objects,
      ReferenceIndex references,
      SubjectQueue queue,
      boolean restate,
      List<SavedScan> saved) {
    this.table = tables.objects();
    this.objects = objects;
    this.references = references;
    this.queue = queue;
    this.restate = restate;
    this.scans = new ResumableScans(saved, this::plan);
    this.profiles = new ProfileMatcher(tables, objects, queue, scans);
  }

  /** Takes one step of the scans that earlier calls began. Returns false if all have ended. */
  boolean step() {
    return scans.step();
  }

  List<SavedScan> unfinishedScans() {
    return scans.toSaved();
  }

  void reindex() {
    profiles.reindex();
  }

  /** This is the join: the references that need a permission are one prefix scan. */
  void flipped(Permission permission, boolean opened) {
    ObjectId profile = Kind.PROFILE.id(permission.getFrom().getNamespace(), "");
    ObjectId target = Kind.TARGET.id(permission.getNamespace(), "");
    scans.push(ScanType.READERS, target, ReferenceIndex.input(permission));
    if (permission.equals(Permissions.between(profile, target))
        && !profile.getNamespace().equals(target.getNamespace())) {
      profiles.setVisible(profile.getNamespace(), target.getNamespace(), opened);
    }
  }

  /** Call after {@link #flipped}, since permissions decide which Targets a Profile sees. */
  void changed(Pending change) {
    ObjectId id = change.getId();
    ObjectState before = change.getBefore();
    ObjectState after = objects.get(id);
    if (Kind.REFERENCE_GRANT.is(id)) {
      generatedChanged(id, after);
      return;
    }
    queueNamedReferences(before, after);
    if (ApiFamily.ofGroup(id.getGroup())
        .filter(family -> !family.has(ApiFamily.Trait.WRITTEN))
        .isPresent()) {
      // It has no status, and no verdict reads it.
      return;
    }
    queue.add(Subject.of(id));
    boolean differsToOthers = !Objects.equals(asOthersSeeIt(before), asOthersSeeIt(after));
    if (Kind.ROLE_BINDING.is(id)) {
      generatedChanged(id, after);
    } else if ((differsToOthers || (restate && Kind.PROFILE.is(id)))
        && Kind.of(id).filter(kind -> kind.isEssential() || !kind.isSolars()).isPresent()) {
      scans.push(ScanType.READERS, id, ReferenceIndex.input(id));
    }
    if (Kind.RELEASE_BINDING.is(id)) {
      rebind(before, false);
      rebind(after, true);
    } else if (Kind.PROFILE.is(id) && (differsToOthers || restate)) {
      if (before != null && (after == null || !after.getUid().equals(before.getUid()))) {
        references.markDeleted(before.getUid());
      }
      profiles.profileChanged(id, before, after);
    } else if (Kind.TARGET.is(id) && !Objects.equals(labels(before), labels(after))) {
      if (!differsToOthers) {
        scans.push(ScanType.PAIRS, id, ReferenceIndex.input(id));
      }
      profiles.targetChanged(id);
    } else if (Kind.GRANT_TEMPLATE.is(id)) {
      references.setDiscarded(
          id.getName(), after == null && before != null && Templates.deletesObjects(before));
      scans.push(ScanType.TENANTS, id, "");
    } else if (Kind.NAMESPACE.is(id)) {
      scans.push(ScanType.TEMPLATES, id, "");
    }
  }

  /** An edit to one backend of a route costs one subject, however many others it has. */
  private void queueNamedReferences(@Nullable ObjectState before, @Nullable ObjectState after) {
    Set<Link> old = crossings(before);
    Set<Link> now = crossings(after);
    boolean edited =
        !restate && before != null && after != null && before.getUid().equals(after.getUid());
    (edited ? Sets.symmetricDifference(old, now) : Sets.union(old, now))
        .forEach(link -> queue.add(Subject.of(link)));
  }

  private static Set<Link> crossings(@Nullable ObjectState object) {
    return object == null
        ? Set.of()
        : NamedReference.withoutRule(object).stream().filter(Link::crosses).collect(toSet());
  }

  private ResumableScans.Plan plan(SavedScan scan) {
    String name = scan.getObject().getName();
    PagedKeyIterator.Source readers = references.readers(scan.getScope());
    return switch (scan.getType()) {
      case READERS -> new ResumableScans.Plan(readers, key -> queue.add(Subject.parse(key)));
      case PAIRS ->
          new ResumableScans.Plan(
              readers,
              key ->
                  Optional.of(Subject.parse(key))
                      .filter(subject -> subject.target() != null)
                      .ifPresent(queue::add));
      case TENANTS -> everyOf(Kind.NAMESPACE, tenant -> new Tenancy(name, tenant));
      case TEMPLATES -> everyOf(Kind.GRANT_TEMPLATE, template -> new Tenancy(template, name));
      default -> profiles.plan(scan);
    };
  }

  private ResumableScans.Plan everyOf(Kind kind, Function<String, Tenancy> pairing) {
    String prefix = Keys.ofKind(kind.qualifiedName()) + Keys.of("");
    return new ResumableScans.Plan(
        (after, limit) -> table.keysAfter(prefix, after, limit),
        key -> queue.add(Subject.of(pairing.apply(Keys.parts(key).get(0)))));
  }

  /** Any grant or RoleBinding may be a template's, or have a name that a template needs. */
  private void generatedChanged(ObjectId id, @Nullable ObjectState after) {
    scans.push(ScanType.READERS, id, ReferenceIndex.input(id));
    if (after != null) {
      Tenancy.of(after)
          .ifPresent(
              tenancy -> {
                references.setGenerated(
                    tenancy, new ReferenceIndex.Incarnation(id, after.getUid()), true);
                queue.add(Subject.of(tenancy));
              });
    }
  }

  /** A terminating binding is neither adopted nor a duplicate, so its match need not read it. */
  private void rebind(@Nullable ObjectState binding, boolean present) {
    if (binding != null) {
      Match.of(binding)
          .ifPresent(
              match -> {
                references.setBinding(match, binding, present && !binding.getTerminating());
                queue.add(Subject.of(match));
              });
    }
  }

  private static @Nullable Map<String, String> labels(@Nullable ObjectState object) {
    return object == null ? null : object.getLabels();
  }

  /**
   * The fields of an object that its referrers' verdicts read. The generation and most labels are
   * not among them, so an edit to a Release's values does not evaluate its bindings again.
   */
  private static @Nullable List<@Nullable Object> asOthersSeeIt(@Nullable ObjectState object) {
    return object == null
        ? null
        : Arrays.asList(
            object.getUid(),
            object.getTerminating(),
            object.getReferences(),
            object.getSpec(),
            object.getLabels().get(Names.CONSENT));
  }
}
