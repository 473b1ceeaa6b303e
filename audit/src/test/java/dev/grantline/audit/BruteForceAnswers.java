package dev.grantline.audit;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.grantline.audit.RandomClusterHistory.Moment;
import dev.grantline.audit.query.Access;
import dev.grantline.audit.query.End;
import dev.grantline.audit.query.Reach;
import dev.grantline.audit.query.Unused;
import dev.grantline.audit.query.Window;
import dev.grantline.rules.fixtures.OpenAccesses;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Reference;
import dev.grantline.schemas.avro.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Answers by walking through every moment of a random history. It knows neither the rules nor the
 * trail.
 */
final class BruteForceAnswers {
  /** A permission. */
  record Pair(End from, End to) {
    static Pair between(ObjectId from, ObjectId to) {
      return new Pair(
          end(from.getKind(), from.getNamespace()), end(to.getKind(), to.getNamespace()));
    }

    static Pair of(OpenAccesses.Covered covered) {
      var permission = covered.permission();
      return new Pair(
          end(permission.getFrom().getKind(), permission.getFrom().getNamespace()),
          end(permission.getTo().getKind(), permission.getNamespace()));
    }
  }

  /** What matters of a history item. */
  record Change(
      String cluster,
      Instant time,
      Instant notBefore,
      long sequence,
      String change,
      End from,
      End to,
      List<String> grants) {}

  /** What matters of a change to a permission. */
  record PermissionChange(
      String cluster,
      Instant time,
      Instant notBefore,
      String change,
      String grant,
      End from,
      End to,
      long accesses) {}

  /** Something that held without a break, with those of its moments that were asked about. */
  private record Run<T>(T what, Moment began, Moment ended, List<Moment> asked) {
    Instant since() {
      return began.time();
    }

    Instant until() {
      return ended == null ? null : ended.time();
    }

    Instant untilNotBefore() {
      return ended == null ? null : ended.notBefore();
    }
  }

  private record Bond(ObjectId binding, ObjectId release, boolean local) {}

  private final RandomClusterHistory clusterHistory;
  private final List<Moment> moments;
  private final Window window;

  BruteForceAnswers(RandomClusterHistory clusterHistory, Window window) {
    this.clusterHistory = clusterHistory;
    this.moments = clusterHistory.moments;
    this.window = window;
  }

  Stream<Access> access() {
    return runs(moment -> moment.standing().accesses())
        .map(
            run ->
                new Access(
                    clusterHistory.cluster,
                    End.of(run.what().from()),
                    End.of(run.what().to()),
                    run.since(),
                    run.until(),
                    grants(pair(run.what()), run.asked()),
                    List.of(),
                    run.began().notBefore(),
                    run.untilNotBefore()));
  }

  Stream<Access> permissions() {
    return runs(BruteForceAnswers::permitted)
        .map(
            run ->
                new Access(
                    clusterHistory.cluster,
                    run.what().from(),
                    run.what().to(),
                    run.since(),
                    run.until(),
                    grants(run.what(), run.asked()),
                    List.of(),
                    run.began().notBefore(),
                    run.untilNotBefore()));
  }

  Stream<Unused> unused() {
    List<Access> ever =
        new BruteForceAnswers(clusterHistory, Window.between(null, null, window.now()))
            .access()
            .toList();
    List<Access> asked = access().toList();
    return new BruteForceAnswers(clusterHistory, Window.at(null, window.now()))
        .permissions()
        .filter(open -> uses(asked, open).findAny().isEmpty())
        .map(
            open ->
                new Unused(
                    clusterHistory.cluster,
                    open.from(),
                    open.to(),
                    open.since(),
                    null,
                    open.grants(),
                    uses(ever, open).map(Access::until).max(Instant::compareTo).orElse(null)));
  }

  Stream<Change> history() {
    List<Change> changes = new ArrayList<>();
    Moment before =
        new Moment(null, null, 0, null, null, new OpenAccesses(Set.of(), Set.of()), Set.of(), null);
    for (Moment now : moments) {
      for (OpenAccesses.Access access : before.standing().accesses()) {
        if (!now.standing().accesses().contains(access)) {
          changes.add(
              change(now, now.references().contains(access) ? "Revoked" : "Ended", access, before));
        }
      }
      for (OpenAccesses.Access reference : now.references()) {
        if (now.standing().accesses().contains(reference)) {
          if (!before.standing().accesses().contains(reference)) {
            changes.add(change(now, "Granted", reference, now));
          }
        } else if (!before.references().contains(reference) && !Kind.PROFILE.is(reference.from())) {
          changes.add(change(now, "Denied", reference, now));
        }
      }
      before = now;
    }
    return changes.stream().filter(change -> mayBeInRange(change.time(), change.notBefore()));
  }

  Stream<PermissionChange> changes() {
    List<PermissionChange> changes = new ArrayList<>();
    OpenAccesses before = new OpenAccesses(Set.of(), Set.of());
    for (Moment now : moments) {
      changes.addAll(onlyIn(before, now.standing(), "Closed", now));
      changes.addAll(onlyIn(now.standing(), before, "Opened", now));
      before = now.standing();
    }
    return changes.stream().filter(change -> mayBeInRange(change.time(), change.notBefore()));
  }

  private List<PermissionChange> onlyIn(
      OpenAccesses one, OpenAccesses other, String change, Moment at) {
    return Sets.difference(one.permissions(), other.permissions()).stream()
        .map(
            covered -> {
              Pair pair = Pair.of(covered);
              boolean stillCovered =
                  other.permissions().stream().map(Pair::of).anyMatch(pair::equals);
              long accesses =
                  one.accesses().stream()
                      .filter(access -> !stillCovered && pair(access).equals(pair))
                      .count();
              return new PermissionChange(
                  clusterHistory.cluster,
                  at.time(),
                  at.notBefore(),
                  change,
                  covered.grant(),
                  pair.from(),
                  pair.to(),
                  accesses);
            })
        .toList();
  }

  Stream<Reach> reach(ObjectId target) {
    End own = end("ReleaseBinding", target.getNamespace());
    Stream<Reach> local =
        runs(moment ->
                moment.objects().stream()
                    .map(ObjectState::getId)
                    .filter(target::equals)
                    .collect(toSet()))
            .map(run -> reach("Permitted", own, target, null, run, List.of()));
    Stream<Reach> granted =
        runs(BruteForceAnswers::permitted)
            .filter(run -> run.what().to().equals(end("Target", target.getNamespace())))
            .filter(run -> run.what().from().kind().matches("Profile|ReleaseBinding"))
            .map(
                run ->
                    reach(
                        "Permitted",
                        run.what().from(),
                        target,
                        null,
                        run,
                        grants(run.what(), run.asked())));
    Stream<Reach> bound =
        runs(moment -> bonds(moment, target))
            .map(
                run ->
                    reach(
                        "Bound",
                        End.of(run.what().release()),
                        target,
                        run.what().binding().getName(),
                        run,
                        run.what().local()
                            ? List.of()
                            : grants(Pair.between(run.what().binding(), target), run.asked())));
    return Stream.of(local, granted, bound).flatMap(Function.identity());
  }

  /** Whether any of the time asked about is before the log, after it, or was not watched. */
  boolean isBlind(boolean artifacts) {
    Instant began = moments.get(0).time();
    Instant from =
        window.since() != null ? window.since() : window.isInstant() ? window.now() : began;
    Instant to = window.until() != null ? window.until() : window.now();
    boolean endsBeforeLog = window.since() == null && !to.isAfter(began);
    boolean blind =
        from.isBefore(began) || endsBeforeLog || to.isAfter(clusterHistory.last().time());
    for (int i = 1; i < moments.size(); i++) {
      Moment moment = moments.get(i);
      Instant heard = moments.get(i - 1).time();
      boolean matters =
          moment.unwatched().contains(Kind.REFERENCE_GRANT.qualifiedName())
              || (artifacts && !moment.unwatched().isEmpty());
      blind |=
          matters
              && heard.isBefore(moment.time())
              && heard.isBefore(to)
              && from.isBefore(moment.time());
    }
    return blind;
  }

  /** The moments whose state held, or may have held, at some of the time asked about. */
  List<Moment> asked() {
    Instant start = window.since() == null && window.isInstant() ? window.now() : window.since();
    Stream<Moment> atStart =
        moments.stream()
            .filter(moment -> start != null && !moment.time().isAfter(start))
            .reduce((earlier, later) -> later)
            .stream();
    return Stream.concat(
            atStart,
            moments.stream()
                .filter(
                    moment ->
                        (!window.isInstant() && isInRange(moment.time()))
                            || reachesBack(moment.time(), moment.notBefore())))
        .toList();
  }

  static List<String> grants(Pair permission, List<Moment> during) {
    return during.stream()
        .flatMap(moment -> moment.standing().permissions().stream())
        .filter(covered -> Pair.of(covered).equals(permission))
        .map(OpenAccesses.Covered::grant)
        .distinct()
        .sorted()
        .toList();
  }

  private boolean mayBeInRange(Instant time, Instant notBefore) {
    return isInRange(time) || reachesBack(time, notBefore);
  }

  /** Whether a change was found after the time asked about, in a gap that had begun by then. */
  private boolean reachesBack(Instant time, Instant notBefore) {
    if (notBefore == null || window.until() == null) {
      return false;
    }
    Instant last = window.until().minusMillis(window.isInstant() ? 0 : 1);
    return notBefore.isBefore(last) && time.isAfter(last);
  }

  private boolean isInRange(Instant time) {
    return (window.since() == null || !time.isBefore(window.since()))
        && (window.until() == null || time.isBefore(window.until()));
  }

  private <T> Stream<Run<T>> runs(Function<Moment, Set<T>> holding) {
    Set<Long> asked = asked().stream().map(Moment::sequence).collect(toSet());
    List<Run<T>> runs = new ArrayList<>();
    Map<T, Run<T>> open = new HashMap<>();
    for (Moment moment : moments) {
      Set<T> held = holding.apply(moment);
      for (Run<T> run : List.copyOf(open.values())) {
        if (!held.contains(run.what())) {
          open.remove(run.what());
          runs.add(new Run<>(run.what(), run.began(), moment, run.asked()));
        }
      }
      for (T what : held) {
        Run<T> run =
            open.computeIfAbsent(what, key -> new Run<>(key, moment, null, new ArrayList<>()));
        if (asked.contains(moment.sequence())) {
          run.asked().add(moment);
        }
      }
    }
    runs.addAll(open.values());
    return runs.stream().filter(run -> !run.asked().isEmpty());
  }

  private static Set<Bond> bonds(Moment moment, ObjectId target) {
    return moment.objects().stream()
        .filter(object -> Kind.RELEASE_BINDING.is(object.getId()))
        .filter(binding -> reference(binding, Kind.TARGET).getTo().equals(target))
        .map(
            binding ->
                new Bond(
                    binding.getId(),
                    reference(binding, Kind.RELEASE).getTo(),
                    reference(binding, Kind.TARGET).getSpelling() == Spelling.OMITTED))
        .filter(
            bond ->
                bond.local() || permitted(moment).contains(Pair.between(bond.binding(), target)))
        .collect(toSet());
  }

  private static Reference reference(ObjectState object, Kind to) {
    return object.getReferences().stream()
        .filter(one -> to.is(one.getTo()))
        .findAny()
        .orElseThrow();
  }

  private Reach reach(
      String type, End from, ObjectId target, String binding, Run<?> run, List<String> grants) {
    return new Reach(
        type,
        clusterHistory.cluster,
        from,
        End.of(target),
        binding,
        run.since(),
        run.until(),
        grants,
        grants.isEmpty(),
        run.began().notBefore(),
        run.untilNotBefore());
  }

  private Change change(Moment at, String change, OpenAccesses.Access access, Moment covered) {
    return new Change(
        clusterHistory.cluster,
        at.time(),
        at.notBefore(),
        at.sequence(),
        change,
        End.of(access.from()),
        End.of(access.to()),
        grants(pair(access), List.of(covered)));
  }

  private static Stream<Access> uses(List<Access> accesses, Access permission) {
    return accesses.stream()
        .filter(use -> end(use.from().kind(), use.from().namespace()).equals(permission.from()))
        .filter(use -> end(use.to().kind(), use.to().namespace()).equals(permission.to()));
  }

  private static Set<Pair> permitted(Moment moment) {
    return moment.standing().permissions().stream().map(Pair::of).collect(toSet());
  }

  private static Pair pair(OpenAccesses.Access access) {
    return Pair.between(access.from(), access.to());
  }

  static End end(String kind, String namespace) {
    return new End(Kind.GROUP, kind, namespace, null);
  }
}
