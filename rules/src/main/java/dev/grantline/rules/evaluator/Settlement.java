package dev.grantline.rules.evaluator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Referrers;
import dev.grantline.rules.Tally;
import dev.grantline.rules.TemplateStatus;
import dev.grantline.rules.Tenancies;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.View;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Action;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.Gap;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Outcome;
import dev.grantline.schemas.avro.Pending;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.SnapshotBegan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Settles every effect of one log record, or of one whole snapshot. */
final class Settlement {
  private static final Outcome NOTHING = new Outcome(null, List.of(), List.of(), List.of());

  private final Tables tables;
  private final Evaluator.Scope scope;
  private final Trail trail;
  private final Counters counters;
  private final References references;
  private final Agenda agenda;
  private final Map<ObjectId, Optional<ObjectState>> consulted = new HashMap<>();
  private final Desires desires;
  private final boolean restate;

  Settlement(Tables tables, Evaluator.Scope scope, Chain.Step step, Results results) {
    this.tables = tables;
    this.scope = scope;
    this.trail = new Trail(step, results);
    this.counters = new Counters(tables.counters());
    this.references = new References(tables.references());
    this.agenda = new Agenda(tables.objects(), references);
    SnapshotBegan snapshot = step.snapshot();
    this.restate = snapshot != null && snapshot.getFull();
    this.desires = new Desires(step.logged().event(), results, restate);
    if (snapshot != null && snapshot.getGapSince() != null) {
      trail.add(new Gap(snapshot.getGapSince(), snapshot.getKinds()));
    }
  }

  /** The tables already hold the changed objects' new states. */
  void settle(List<Pending> changes) {
    Coverage coverage = new Coverage(tables, counters, trail);
    changes.stream().map(Pending::getId).filter(Kind.REFERENCE_GRANT::is).forEach(coverage::update);
    for (Coverage.Flip flip : coverage.flips()) {
      trail.noteFlip(flip);
      agenda.permissionFlipped(flip.permission(), flip.opened());
    }
    changes.forEach(this::schedule);
    for (Subject subject = agenda.next(); subject != null; subject = agenda.next()) {
      evaluate(subject);
    }
    counters.store();
    desires.finish(this::desiredByReadersOf);
    trail.finish();
  }

  private void schedule(Pending change) {
    ObjectId id = change.getId();
    ObjectState before = change.getBefore();
    ObjectState after = consult(id);
    if (Kind.REFERENCE_GRANT.is(id)) {
      agenda.generatedChanged(id, after);
      return;
    }
    if (after == null) {
      trail.noteChange(id, Action.DELETED);
    } else if (before == null || !before.getUid().equals(after.getUid())) {
      trail.noteChange(id, Action.CREATED);
    } else if (!before.equals(after)) {
      trail.noteChange(id, Action.UPDATED);
    }
    agenda.objectChanged(id, before, after);
    if (restate && Kind.PROFILE.is(id)) {
      agenda.pairWithTargets(id);
    }
  }

  private void evaluate(Subject subject) {
    Reading reading = new Reading();
    Verdict verdict =
        scope == Evaluator.Scope.WHOLE ? judge(subject, reading) : judgeAccess(subject, reading);
    Outcome before = requireNonNullElse(tables.outcomes().get(subject.key()), NOTHING);
    // A Profile does not see a Target that it is refused, so it holds no refused reference.
    boolean refusalsShow = subject.target() == null;
    Crossing crossing = verdict == null ? null : verdict.crossing();
    trail.compare(before.getCrossing(), crossing, refusalsShow);

    Outcome after =
        verdict == null
            ? NOTHING
            : new Outcome(
                refusalsShow || !isRefused(crossing) ? crossing : null,
                verdict.desired(),
                List.copyOf(reading.inputs),
                verdict.tallies().stream().map(Tally::key).toList());
    desires.change(before.getDesired(), after.getDesired());
    if (after.equals(before)) {
      return;
    }
    references.refile(subject, before.getReads(), after.getReads());
    if (!before.getTallies().equals(after.getTallies())) {
      retally(subject, before.getTallies(), -1);
      retally(subject, after.getTallies(), 1);
    }
    counters.add(
        Counters.REFUSED,
        (isRefused(after.getCrossing()) ? 1 : 0) - (isRefused(before.getCrossing()) ? 1 : 0));
    if (verdict == null) {
      tables.outcomes().delete(subject.key());
    } else {
      tables.outcomes().put(subject.key(), after);
    }
  }

  private @Nullable Verdict judge(Subject subject, View view) {
    if (Kind.GRANT_TEMPLATE.is(subject.object())) {
      return subject.target() == null
          ? judgeTemplate(subject.object(), view)
          : judge(new Tenancy(subject.object().getName(), subject.target().getName()), view);
    }
    if (subject.target() != null) {
      Match match = new Match(subject.object(), subject.target());
      List<ObjectState> bindings =
          references.bindingsOf(match).stream().map(id -> requireNonNull(consult(id))).toList();
      return Matches.judge(match, bindings, view, references::isDeleted);
    }
    ObjectState object = objectOf(subject);
    return object == null
        ? null
        : Referrers.judge(object, view, tally -> counters.get(tally.key()));
  }

  private @Nullable Verdict judgeAccess(Subject subject, View view) {
    Crossing crossing;
    if (subject.target() == null) {
      ObjectState object = objectOf(subject);
      crossing = object == null ? null : Referrers.crossing(object, view);
    } else {
      crossing =
          Kind.PROFILE.is(subject.object())
              ? Matches.crossing(new Match(subject.object(), subject.target()), view)
              : null;
    }
    return crossing == null ? null : new Verdict(crossing, List.of(), List.of());
  }

  /** Does not keep it, since a large revocation reads each of its many objects once. */
  private @Nullable ObjectState objectOf(Subject subject) {
    return consulted.containsKey(subject.object())
        ? consult(subject.object())
        : tables.objects().get(subject.key());
  }

  private @Nullable Verdict judgeTemplate(ObjectId id, View view) {
    ObjectState template = consult(id);
    return template == null
        ? null
        : TemplateStatus.judge(
            template, view, tally -> counters.get(tally.key()), references::exampleOf);
  }

  private @Nullable Verdict judge(Tenancy tenancy, View view) {
    List<ObjectState> owned = new ArrayList<>();
    for (References.Incarnation seen : references.generatedFor(tenancy)) {
      ObjectState object = consult(seen.id());
      if (object != null
          && object.getUid().equals(seen.uid())
          && (tenancy.owns(object) || keeps(tenancy, seen.id()))) {
        owned.add(requireNonNull(view.object(seen.id())));
      } else {
        references.setGenerated(tenancy, seen, false);
      }
    }
    return Tenancies.judge(tenancy, owned, view::object, references::isDiscarded);
  }

  /** By its last verdict. What a deleted template left behind is anyone's to take. */
  private boolean keeps(Tenancy tenancy, ObjectId id) {
    return requireNonNullElse(tables.outcomes().get(tenancy.key()), NOTHING).getDesired().stream()
        .anyMatch(desired -> desired instanceof DesiredGenerated kept && kept.getId().equals(id));
  }

  private static boolean isRefused(@Nullable Crossing crossing) {
    return crossing != null && !crossing.getGranted();
  }

  private void retally(Subject subject, List<String> tallies, int amount) {
    for (String key : tallies) {
      Tally tally = Tally.parse(key);
      counters.add(tally.counter().key(), amount);
      references.setExample(tally, subject, amount > 0);
      agenda.add(Subject.of(tally.owner()));
    }
  }

  private Stream<Object> desiredByReadersOf(ObjectId id) {
    return references.readersOf(References.input(id)).stream()
        .flatMap(
            reader -> requireNonNull(tables.outcomes().get(reader.key())).getDesired().stream());
  }

  private @Nullable ObjectState consult(ObjectId id) {
    Table<ObjectState> table = Kind.REFERENCE_GRANT.is(id) ? tables.grants() : tables.objects();
    return consulted
        .computeIfAbsent(id, unread -> Optional.ofNullable(table.get(Keys.of(id))))
        .orElse(null);
  }

  /** Answers the rules' questions, and notes what one verdict therefore depends on. */
  private final class Reading implements View {
    private final Set<String> inputs = new LinkedHashSet<>();

    @Override
    public @Nullable ObjectState object(ObjectId id) {
      inputs.add(References.input(id));
      return consult(id);
    }

    @Override
    public boolean covers(Permission permission) {
      String input = References.input(permission);
      inputs.add(input);
      return counters.get(input) > 0;
    }
  }
}
