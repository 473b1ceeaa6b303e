package dev.grantline.rules.evaluator.internal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Permissions;
import dev.grantline.rules.Referrers;
import dev.grantline.rules.Tally;
import dev.grantline.rules.TemplateStatus;
import dev.grantline.rules.Templates;
import dev.grantline.rules.Tenancies;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.View;
import dev.grantline.rules.evaluator.Table;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Outcome;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules to one subject, and writes how the verdict differs from the previous one. */
final class SubjectEvaluator {
  private static final Outcome NOTHING = new Outcome(null, List.of(), List.of(), List.of());

  /**
   * A tenant can forge any number of bindings for one Profile and Target. A verdict reads this
   * many, and the others move up as the sink deletes the duplicates.
   */
  private static final int BINDINGS_PER_VERDICT = 100;

  /** The same for objects with a template's labels, beyond those that the template accounts for. */
  private static final int STRAYS_PER_VERDICT = 16;

  /** What the CRD lets a template yield. A deleted one may have left this many behind. */
  private static final int OBJECTS_OF_ANY_TEMPLATE = 128;

  private final Table<Outcome> outcomes;
  private final EvaluationScope scope;
  private final ObjectLookup objects;
  private final ReferenceIndex references;
  private final BufferedCounters counters;
  private final SubjectQueue queue;
  private final TrailWriter trail;
  private final DesiredStateWriter desired;

  SubjectEvaluator(
      Table<Outcome> outcomes,
      EvaluationScope scope,
      ObjectLookup objects,
      ReferenceIndex references,
      BufferedCounters counters,
      SubjectQueue queue,
      TrailWriter trail,
      DesiredStateWriter desired) {
    this.outcomes = outcomes;
    this.scope = scope;
    this.objects = objects;
    this.references = references;
    this.counters = counters;
    this.queue = queue;
    this.trail = trail;
    this.desired = desired;
  }

  /** Returns false if the step only tidied the index, and the subject needs another. */
  boolean evaluate(Subject subject) {
    Outcome before = outcomeOf(subject);
    RecordingView view = new RecordingView();
    Verdict verdict;
    if (subject.isNamedReference()) {
      verdict = judge(Link.between(subject.object(), requireNonNull(subject.target())), view);
    } else if (scope == EvaluationScope.TRAIL) {
      verdict = judgeAccess(subject, view);
    } else if (subject.target() == null) {
      verdict = judgeObject(subject.object(), view);
    } else if (Kind.GRANT_TEMPLATE.is(subject.object())) {
      Tenancy tenancy = new Tenancy(subject.object().getName(), subject.target().getName());
      List<ObjectState> owned = objectsOf(tenancy, before, view);
      if (owned == null) {
        return false;
      }
      Verdict previous =
          new Verdict(
              null, before.getDesired(), before.getTallies().stream().map(Tally::parse).toList());
      verdict = Tenancies.judge(tenancy, owned, view::object, references::isDiscarded, previous);
    } else {
      verdict = judge(new Match(subject.object(), subject.target()), view);
    }
    write(subject, before, verdict, List.copyOf(view.inputs));
    return true;
  }

  /** All that is desired by the subjects that consulted an object, or that it is a binding of. */
  Stream<Object> desiredOf(ObjectId id) {
    return Stream.concat(
            references.readersOf(ReferenceIndex.input(id)),
            Stream.ofNullable(objects.get(id))
                .flatMap(object -> Match.of(object).stream())
                .map(Subject::of))
        .flatMap(subject -> outcomeOf(subject).getDesired().stream());
  }

  private void write(
      Subject subject, Outcome before, @Nullable Verdict verdict, List<String> reads) {
    // A Profile does not see a Target that it is refused, so it holds no refused reference.
    boolean refusalsShow = !subject.isMatch();
    Crossing crossing = verdict == null ? null : verdict.crossing();
    trail.compare(before.getCrossing(), crossing, refusalsShow);
    Outcome after =
        verdict == null
            ? NOTHING
            : new Outcome(
                refusalsShow || !isRefused(crossing) ? crossing : null,
                verdict.desired(),
                reads,
                verdict.tallies().stream().map(Tally::key).toList());
    desired.change(before.getDesired(), after.getDesired());
    if (after.equals(before)) {
      return;
    }
    references.refile(subject, before.getReads(), after.getReads());
    if (!before.getTallies().equals(after.getTallies())) {
      Multiset<String> old = LinkedHashMultiset.create(before.getTallies());
      Multiset<String> now = LinkedHashMultiset.create(after.getTallies());
      retally(subject, Multisets.difference(old, now), now, -1);
      retally(subject, Multisets.difference(now, old), now, 1);
    }
    counters.add(
        BufferedCounters.REFUSED,
        (isRefused(after.getCrossing()) ? 1 : 0) - (isRefused(before.getCrossing()) ? 1 : 0));
    if (verdict == null) {
      outcomes.delete(subject.key());
    } else {
      outcomes.put(subject.key(), after);
    }
  }

  private @Nullable Verdict judgeObject(ObjectId id, View view) {
    ObjectState object = objects.get(id);
    if (object == null) {
      return null;
    }
    return Kind.GRANT_TEMPLATE.is(id)
        ? TemplateStatus.judge(object, view, this::count, references::exampleOf)
        : Referrers.judge(object, view, this::count);
  }

  private @Nullable Verdict judge(Match match, View view) {
    List<ObjectState> bindings =
        references.bindingsOf(match, () -> uidOf(match.profile()), BINDINGS_PER_VERDICT).stream()
            .map(id -> requireNonNull(objects.get(id)))
            .toList();
    return Matches.judge(match, bindings, view, references::isDeleted);
  }

  /** The access is by name, so the object that is named is never looked up. */
  private @Nullable Verdict judge(Link link, View view) {
    if (!objects.names(link.from(), link.to())) {
      return null;
    }
    String uid = uidOf(link.from());
    return new Verdict(
        new Crossing(link.from(), uid, link.to(), link.isPermitted(view)), List.of(), List.of());
  }

  private @Nullable Verdict judgeAccess(Subject subject, View view) {
    Crossing crossing;
    if (subject.target() == null) {
      ObjectState object = objects.get(subject.object());
      crossing = object == null ? null : Referrers.crossing(object, view);
    } else {
      crossing =
          Kind.PROFILE.is(subject.object())
              ? Matches.crossing(new Match(subject.object(), subject.target()), view)
              : null;
    }
    return crossing == null ? null : new Verdict(crossing, List.of(), List.of());
  }

  /**
   * The objects that bear a tenancy's labels, or lost them while its last verdict kept them. What
   * it keeps is always among them, so forged labels cannot crowd a real object out.
   *
   * @return null if entries of the index proved stale, and others are waiting behind them
   */
  private @Nullable List<ObjectState> objectsOf(Tenancy tenancy, Outcome last, View view) {
    Set<ObjectId> kept = new HashSet<>();
    ObjectState template = objects.get(tenancy.templateId());
    int limit = STRAYS_PER_VERDICT + (template == null ? 0 : 2 * objectsPerTenant(template));
    Set<ReferenceIndex.Incarnation> found =
        new LinkedHashSet<>(
            references.generatedFor(tenancy, limit, limit + OBJECTS_OF_ANY_TEMPLATE));
    boolean crowded = found.size() >= limit;
    for (Object wish : last.getDesired()) {
      if (wish instanceof DesiredGenerated generated) {
        kept.add(generated.getId());
        Stream.ofNullable(crowded ? objects.get(generated.getId()) : null)
            .map(object -> new ReferenceIndex.Incarnation(object.getId(), object.getUid()))
            .filter(object -> references.isGenerated(tenancy, object))
            .forEach(found::add);
      }
    }
    List<ObjectState> owned = new ArrayList<>();
    for (ReferenceIndex.Incarnation seen : found) {
      ObjectState object = objects.get(seen.id());
      if (object != null
          && object.getUid().equals(seen.uid())
          && !object.getTerminating()
          && (tenancy.owns(object) || kept.contains(seen.id()))) {
        owned.add(requireNonNull(view.object(seen.id())));
      } else {
        references.setGenerated(tenancy, seen, false);
      }
    }
    return crowded && owned.size() < found.size() ? null : owned;
  }

  private String uidOf(ObjectId id) {
    ObjectState object = objects.get(id);
    return object == null ? "" : object.getUid();
  }

  private static int objectsPerTenant(ObjectState template) {
    TemplateSpec spec = Templates.spec(template);
    return spec.getGrants().size() + spec.getRoleBindings().size();
  }

  private Outcome outcomeOf(Subject subject) {
    return requireNonNullElse(outcomes.get(subject.key()), NOTHING);
  }

  private long count(Tally tally) {
    return counters.get(tally.key());
  }

  private static boolean isRefused(@Nullable Crossing crossing) {
    return crossing != null && !crossing.getGranted();
  }

  private void retally(
      Subject subject, Multiset<String> changed, Multiset<String> now, int amount) {
    for (String key : changed) {
      Tally tally = Tally.parse(key);
      counters.add(tally.counter().key(), amount);
      references.setExample(tally, subject, now.contains(key));
      queue.add(Subject.of(tally.owner()));
    }
  }

  /** Answers the rules' questions, and notes what one verdict therefore depends on. */
  private final class RecordingView implements View {
    private final Set<String> inputs = new LinkedHashSet<>();

    @Override
    public @Nullable ObjectState object(ObjectId id) {
      inputs.add(ReferenceIndex.input(id));
      return objects.get(id);
    }

    @Override
    public boolean covers(Permission permission) {
      // Both are noted whichever holds, so that a revocation need not rewrite the index.
      boolean covered = false;
      for (Permission sufficient : Permissions.sufficientFor(permission)) {
        String input = ReferenceIndex.input(sufficient);
        inputs.add(input);
        covered |= counters.get(input) > 0;
      }
      return covered;
    }
  }
}
