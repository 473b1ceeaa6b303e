package dev.grantline.rules.evaluator.internal;

import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Selectors;
import dev.grantline.rules.evaluator.Shelves;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.rules.evaluator.Tables;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.SavedScan;
import dev.grantline.schemas.avro.ScanType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pairs of Profile and Target that newly match, without trying each against each.
 *
 * <p>In each namespace, Targets are indexed under all their {@link LabelIndexKeys}, and each
 * Profile under one term of its selector. A changed Profile looks up the Targets of its rarest
 * term, and a changed Target the Profiles under its own labels. Pairs that matched before are not
 * found here: they are filed under both objects in the {@link ReferenceIndex}.
 */
final class ProfileMatcher {
  private static final String GRANTORS = Keys.of("g");
  private static final String GRANTEES = Keys.of("e");
  private static final String TARGETS = Keys.of("l");
  private static final String PROFILES = Keys.of("s");
  private static final String KEYS_OF_PROFILES = Keys.of("k");
  private static final String NAMESPACES_WITH_PROFILES = Keys.of("n");

  /** Two index entries with this many objects each are taken to be equally crowded. */
  private static final int CROWD = 64;

  private final Table<ObjectState> table;
  private final Shelves index;
  private final ObjectLookup objects;
  private final SubjectQueue queue;
  private final ResumableScans scans;

  ProfileMatcher(Tables tables, ObjectLookup objects, SubjectQueue queue, ResumableScans scans) {
    this.table = tables.objects();
    this.index = tables.references();
    this.objects = objects;
    this.queue = queue;
    this.scans = scans;
  }

  void reindex() {
    scans.push(ScanType.UNINDEXED, Kind.TARGET.id("", ""), "");
    scans.push(ScanType.UNINDEXED, Kind.PROFILE.id("", ""), "");
  }

  /** Notes whether the Profiles of one namespace may see the Targets of another. */
  void setVisible(String profileNamespace, String targetNamespace, boolean visible) {
    index.set(GRANTORS + Keys.of(profileNamespace), Keys.of(targetNamespace), visible);
    index.set(GRANTEES + Keys.of(targetNamespace), Keys.of(profileNamespace), visible);
    if (visible && index.holds(NAMESPACES_WITH_PROFILES, Keys.of(profileNamespace))) {
      scans.push(ScanType.NEWLY_GRANTED, Kind.PROFILE.id(profileNamespace, ""), targetNamespace);
    }
  }

  void profileChanged(ObjectId id, @Nullable ObjectState before, @Nullable ObjectState after) {
    if (after != null) {
      scans.push(ScanType.GRANTORS, id, "");
      findTargets(id, id.getNamespace());
    }
    if (before != null
        && after != null
        && Matches.selector(before).equals(Matches.selector(after))) {
      return;
    }
    fileProfile(id);
    List<NavigableSet<String>> terms = LabelIndexKeys.termsOf(before);
    for (int term = 0; term < terms.size(); term++) {
      if (index.holds(shelf(PROFILES, id.getNamespace(), terms.get(term).first()), name(id))) {
        scans.push(ScanType.UNFILE_PROFILE, id, "", term);
      }
    }
  }

  void targetChanged(ObjectId id) {
    if (objects.get(id) != null) {
      scans.push(ScanType.GRANTEES, id, "");
      findProfiles(id, id.getNamespace());
      scans.push(ScanType.FILE_TARGET, id, "");
    }
    if (objects.before(id) != null) {
      scans.push(ScanType.UNFILE_TARGET, id, "");
    }
  }

  ResumableScans.Plan plan(SavedScan scan) {
    ObjectId id = scan.getObject();
    String home = id.getNamespace();
    String scope = scan.getScope();
    return switch (scan.getType()) {
      case UNINDEXED -> reindexing(Kind.of(id).orElseThrow());
      case FILE_TARGET ->
          filing(
              TARGETS,
              id,
              LabelIndexKeys.ofTarget(objects.get(id)),
              LabelIndexKeys.ofTarget(scope.isEmpty() ? objects.before(id) : null),
              true);
      case UNFILE_TARGET ->
          filing(
              TARGETS,
              id,
              LabelIndexKeys.ofTarget(objects.before(id)),
              LabelIndexKeys.ofTarget(objects.get(id)),
              false);
      case FILE_PROFILE -> filing(PROFILES, id, term(objects.get(id), scan), Set.of(), true);
      case UNFILE_PROFILE -> filing(PROFILES, id, term(objects.before(id), scan), Set.of(), false);
      case GRANTEES ->
          new ResumableScans.Plan(
              (after, limit) -> granteesWithProfiles(home, after, limit),
              key -> findProfiles(id, first(key)));
      case LABELS_OF_TARGET -> labelsOfTarget(id, scope);
      case CANDIDATE_PROFILES ->
          new ResumableScans.Plan(
              pages(PROFILES + scope), key -> pair(Kind.PROFILE.id(first(scope), first(key)), id));
      case GRANTORS ->
          new ResumableScans.Plan(
              pages(GRANTORS + Keys.of(home)), key -> findTargets(id, first(key)));
      case LABELS_OF_PROFILE ->
          new ResumableScans.Plan(
              pages(term(objects.get(id), scan)),
              key -> scans.push(ScanType.CANDIDATE_TARGETS, id, Keys.of(scope) + key));
      case CANDIDATE_TARGETS ->
          new ResumableScans.Plan(
              pages(TARGETS + scope), key -> pair(id, Kind.TARGET.id(first(scope), first(key))));
      case NEWLY_GRANTED ->
          new ResumableScans.Plan(
              (after, limit) -> table.keysAfter(prefix(Kind.PROFILE) + Keys.of(home), after, limit),
              key -> findTargets(Kind.PROFILE.id(home, first(key)), scope));
      case READERS, PAIRS, TENANTS, TEMPLATES ->
          throw new IllegalArgumentException(scan.getType() + " is no scan of the label index");
    };
  }

  /**
   * A Target with very many labels walks the namespace's Profiles' keys instead of its own, or it
   * would pay for each label in each namespace that may see it.
   */
  private ResumableScans.Plan labelsOfTarget(ObjectId target, String namespace) {
    NavigableSet<String> own = LabelIndexKeys.ofTarget(objects.get(target));
    return new ResumableScans.Plan(
        own.size() <= CROWD ? pages(own) : pages(KEYS_OF_PROFILES + Keys.of(namespace)),
        key -> {
          if (own.contains(key)) {
            scans.push(ScanType.CANDIDATE_PROFILES, target, Keys.of(namespace) + key);
          }
        });
  }

  private ResumableScans.Plan reindexing(Kind kind) {
    return new ResumableScans.Plan(
        (after, limit) -> table.keysAfter(prefix(kind), after, limit),
        key -> {
          ObjectId id = kind.id(first(key), Keys.parts(key).get(1));
          if (kind == Kind.TARGET) {
            scans.push(ScanType.FILE_TARGET, id, "unchanged labels too");
          } else {
            fileProfile(id);
          }
        });
  }

  private ResumableScans.Plan filing(
      String side, ObjectId id, NavigableSet<String> keys, Set<String> except, boolean present) {
    return new ResumableScans.Plan(
        pages(keys),
        key -> {
          if (!except.contains(key)) {
            String shelf = shelf(side, id.getNamespace(), key);
            index.set(shelf, name(id), present);
            if (side.equals(PROFILES) && (present || index.on(shelf, 1).isEmpty())) {
              index.set(KEYS_OF_PROFILES + Keys.of(id.getNamespace()), key, present);
            }
          }
        });
  }

  /** Indexes a Profile under its least used term, so that a common label leads to few. */
  private void fileProfile(ObjectId id) {
    rarestTerm(id, PROFILES, id.getNamespace())
        .ifPresent(
            term -> {
              index.set(NAMESPACES_WITH_PROFILES, Keys.of(id.getNamespace()), true);
              scans.push(ScanType.FILE_PROFILE, id, "", term);
            });
  }

  private void findTargets(ObjectId profile, String namespace) {
    rarestTerm(profile, TARGETS, namespace)
        .ifPresent(term -> scans.push(ScanType.LABELS_OF_PROFILE, profile, namespace, term));
  }

  private void findProfiles(ObjectId target, String namespace) {
    if (index.holds(NAMESPACES_WITH_PROFILES, Keys.of(namespace))) {
      scans.push(ScanType.LABELS_OF_TARGET, target, namespace);
    }
  }

  private Optional<Integer> rarestTerm(ObjectId profile, String side, String namespace) {
    List<NavigableSet<String>> terms = LabelIndexKeys.termsOf(objects.get(profile));
    if (terms.size() == 1) {
      return Optional.of(0);
    }
    List<Long> costs =
        terms.stream()
            .map(
                keys ->
                    (1L + index.on(shelf(side, namespace, keys.first()), CROWD).size())
                        * keys.size())
            .toList();
    return costs.stream().min(Comparator.naturalOrder()).map(costs::indexOf);
  }

  /**
   * A grant can name 20,000 namespaces that do not exist, and a fleet can have as many with
   * Profiles. Leaping through both lists costs only the shorter.
   */
  private List<String> granteesWithProfiles(String namespace, String after, int limit) {
    List<String> shelves = List.of(GRANTEES + Keys.of(namespace), NAMESPACES_WITH_PROFILES);
    List<String> found = new ArrayList<>();
    String last = after;
    for (int turn = 0; found.size() < limit; turn = 1 - turn) {
      List<String> next = index.on(shelves.get(turn), last, 1);
      if (next.isEmpty()) {
        break;
      }
      last = next.get(0);
      if (index.holds(shelves.get(1 - turn), last)) {
        found.add(last);
      }
    }
    return found;
  }

  /** Within a snapshot an index entry can be older than its object, so the selector decides. */
  private void pair(ObjectId profileId, ObjectId targetId) {
    ObjectState profile = objects.get(profileId);
    ObjectState target = objects.get(targetId);
    if (profile != null
        && target != null
        && Selectors.matches(Matches.selector(profile), target.getLabels())) {
      queue.add(Subject.of(new Match(profileId, targetId)));
    }
  }

  private PagedKeyIterator.Source pages(String shelf) {
    return (after, limit) -> index.on(shelf, after, limit);
  }

  private static PagedKeyIterator.Source pages(NavigableSet<String> keys) {
    return (after, limit) -> keys.tailSet(after, false).stream().limit(limit).toList();
  }

  private static NavigableSet<String> term(@Nullable ObjectState profile, SavedScan scan) {
    return LabelIndexKeys.termsOf(profile).get(scan.getTerm());
  }

  private static String shelf(String side, String namespace, String labelKey) {
    return side + Keys.of(namespace) + labelKey;
  }

  private static String prefix(Kind kind) {
    return Keys.ofKind(kind.qualifiedName());
  }

  private static String name(ObjectId id) {
    return Keys.of(id.getName());
  }

  private static String first(String key) {
    return Keys.parts(key).get(0);
  }
}
