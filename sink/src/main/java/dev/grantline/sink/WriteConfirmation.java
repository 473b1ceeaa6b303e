package dev.grantline.sink;

import static java.util.Objects.requireNonNull;

import dev.grantline.rules.Generated;
import dev.grantline.rules.Link;
import dev.grantline.rules.Match;
import dev.grantline.rules.Matches;
import dev.grantline.rules.Referrers;
import dev.grantline.rules.Tenancies;
import dev.grantline.rules.Tenancy;
import dev.grantline.rules.Verdict;
import dev.grantline.rules.View;
import dev.grantline.rules.internal.NamedReference;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.DesiredStatus;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Permission;
import dev.grantline.schemas.avro.RemovalReason;
import dev.grantline.sink.ConsistentReads.LiveView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Confirms a risky write just before it is sent. A wrong deletion undeploys, a wrongly lifted
 * refusal exposes, and a watch can be behind without showing it. So such a write is made only if
 * the rules, run again over consistent reads, desire the very same. The object itself need not be
 * read, since the write carries its resourceVersion.
 */
final class WriteConfirmation {
  /** The cluster does not bear out what the log says. Usually the log is about to catch up. */
  static final class Contradicted extends Problem {
    private static final long serialVersionUID = 1L;

    Contradicted() {
      super("A consistent read contradicts the log.");
    }
  }

  private final ConsistentReads reads;

  WriteConfirmation(ConsistentReads reads) {
    this.reads = reads;
  }

  void confirm(ApiWrite write, long since) {
    if (!holds(write, since)) {
      throw new Contradicted();
    }
  }

  /** Unlike {@link #confirm}, this does not take the log's word for a NotGranted. */
  void confirmRefusal(ApiWrite write, long since) {
    if (write instanceof ApiWrite.SetStatus status
        && reference(status).isPermitted(reads.since(since))) {
      throw new Contradicted();
    }
    confirm(write, since);
  }

  /** A Profile names no Target, and a reference that names nothing needs no grant. */
  private static Link reference(ApiWrite.SetStatus write) {
    return NamedReference.of(write.object()).orElseGet(() -> Link.of(write.object(), Kind.TARGET));
  }

  private boolean holds(ApiWrite write, long since) {
    if (write instanceof ApiWrite.SetStatus status) {
      return !status.liftsRefusal() || mayLift(status, reads.since(since));
    }
    if (write instanceof ApiWrite.CreateBinding create) {
      return isDesired(create.binding(), since);
    }
    if (write instanceof ApiWrite.SetRelease change) {
      ObjectState binding = change.binding();
      ObjectId target = Link.of(binding, Kind.TARGET).to();
      return isDesired(
          new DesiredBinding(
              write.id(), requireNonNull(binding.getController()), target, change.release()),
          since);
    }
    if (write instanceof ApiWrite.Generate generate) {
      return isDesired(generate, since);
    }
    ApiWrite.Delete delete = (ApiWrite.Delete) write;
    Optional<Object> desired =
        Kind.RELEASE_BINDING.is(delete.id())
            ? Match.of(delete.object()).map(match -> desiredOf(delete, match, since))
            : Tenancy.of(delete.object()).map(tenancy -> desiredOf(delete, tenancy, since));
    return desired
        .filter(new DesiredRemoval(delete.id(), delete.object().getUid(), delete.reason())::equals)
        .isPresent();
  }

  /** A verdict's first condition is the one about the reference. No counter bears on it. */
  private static boolean mayLift(ApiWrite.SetStatus write, LiveView live) {
    Link link = reference(write);
    Kind to = Kind.of(link.to()).orElseThrow();
    if (!link.isPermitted(live)) {
      return false;
    }
    if (!live.mayList(to, link.to().getNamespace())) {
      return true;
    }
    Verdict verdict = Referrers.judge(write.object(), only(to::is, live), tally -> 0);
    return verdict != null
        && verdict.desired().stream()
            .anyMatch(
                each ->
                    each instanceof DesiredStatus status
                        && write.desired().getConditions().contains(status.getConditions().get(0))
                        && Objects.equals(
                            write.desired().getEffectiveUniqueName(),
                            status.getEffectiveUniqueName()));
  }

  private boolean isDesired(DesiredBinding binding, long since) {
    ObjectId id = binding.getId();
    ObjectId profile = Kind.PROFILE.id(id.getNamespace(), binding.getProfile().getName());
    return Objects.equals(
        binding, judge(new Match(profile, binding.getTarget()), false, since).get(Keys.of(id)));
  }

  private @Nullable Object desiredOf(ApiWrite.Delete delete, Match match, long since) {
    RemovalReason reason = delete.reason();
    if (reason == RemovalReason.DUPLICATE || reason == RemovalReason.PROFILE_DELETED) {
      return judge(match, reason == RemovalReason.PROFILE_DELETED, since).get(Keys.of(delete.id()));
    }
    // Other bindings have no bearing on the other reasons, nor has the Target on a refusal.
    View view =
        only(id -> reason != RemovalReason.NOT_GRANTED || !Kind.TARGET.is(id), reads.since(since));
    return byObject(Matches.judge(match, List.of(delete.object()), view, uid -> false))
        .get(Keys.of(delete.id()));
  }

  /** With {@code othersDeleted}, any owner but the Profile that has the name now is deleted. */
  private Map<String, Object> judge(Match match, boolean othersDeleted, long since) {
    return reads.verdict(
        match.key() + othersDeleted,
        since,
        live -> {
          ListedObjects bindings = live.list(Kind.RELEASE_BINDING, match.profile().getNamespace());
          return byObject(
              Matches.judge(match, bindings.generatedFor(match.key()), live, uid -> othersDeleted));
        });
  }

  private boolean isDesired(ApiWrite.Generate write, long since) {
    DesiredGenerated desired = write.desired();
    Tenancy tenancy = Tenancy.of(desired.getLabels()).orElseThrow();
    String key = Keys.of(write.id());
    // A back-fill need not list each namespace: the server refuses a name that is taken.
    if (write.creates()
        && Objects.equals(desired, judge(tenancy, null, null, false, since).get(key))) {
      return true;
    }
    DesiredGenerated reclaiming = desired.getReclaims() == null ? null : desired;
    Object confirmed = judge(tenancy, write.id(), reclaiming, false, since).get(key);
    return confirmed != null
        && (desired.equals(confirmed) || narrowsAHeldObject(desired, confirmed, since));
  }

  /**
   * Only the log knows which edit an object is held for. Without that, the rules would take at
   * least as much from the object, so taking less is safe.
   */
  private boolean narrowsAHeldObject(DesiredGenerated desired, Object confirmed, long since) {
    ObjectState present = reads.since(since).object(desired.getId());
    return present != null
        && Generated.onlyNarrows(
            desired, present, confirmed instanceof DesiredGenerated wanted ? wanted : null);
  }

  private @Nullable Object desiredOf(ApiWrite.Delete delete, Tenancy tenancy, long since) {
    boolean discarded = delete.reason() == RemovalReason.TEMPLATE_DELETED;
    return judge(tenancy, delete.id(), null, discarded, since).get(Keys.of(delete.id()));
  }

  /**
   * What the rules ask of a tenancy, if it had no objects but those of the kind and namespace of
   * {@code beside}. Only those can hand over to each other.
   */
  private Map<String, Object> judge(
      Tenancy tenancy,
      @Nullable ObjectId beside,
      @Nullable DesiredGenerated reclaiming,
      boolean discarded,
      long since) {
    String reclaimed = reclaiming == null ? null : reclaiming.getReclaims();
    String place = beside == null ? "" : Keys.of(beside.getKind(), beside.getNamespace());
    return reads.verdict(
        tenancy.key() + place + Keys.of(String.valueOf(reclaimed)) + discarded,
        since,
        live -> {
          View view = only(id -> id.getNamespace().isEmpty() || isBeside(id, beside), live);
          List<ObjectState> objects = new ArrayList<>();
          if (beside != null) {
            ListedObjects near = live.list(Kind.of(beside).orElseThrow(), beside.getNamespace());
            objects.addAll(near.generatedFor(tenancy.key()));
            Optional.ofNullable(near.object(beside.getName()))
                .filter(object -> object.getUid().equals(reclaimed))
                .ifPresent(objects::add);
          }
          if (reclaiming == null) {
            return byObject(Tenancies.judge(tenancy, objects, view::object, template -> discarded));
          }
          Verdict previous = new Verdict(null, List.of(reclaiming), List.of());
          return byObject(
              Tenancies.judge(tenancy, objects, view::object, template -> true, previous));
        });
  }

  private static boolean isBeside(ObjectId id, @Nullable ObjectId other) {
    return other != null
        && id.getKind().equals(other.getKind())
        && id.getNamespace().equals(other.getNamespace());
  }

  private static Map<String, Object> byObject(@Nullable Verdict verdict) {
    Map<String, Object> desired = new HashMap<>();
    for (Object each : verdict == null ? List.of() : verdict.desired()) {
      ObjectId id =
          each instanceof DesiredBinding binding
              ? binding.getId()
              : each instanceof DesiredGenerated generated
                  ? generated.getId()
                  : ((DesiredRemoval) each).getId();
      desired.put(Keys.of(id), each);
    }
    return desired;
  }

  /** Hides the objects that cannot change the answer, so that they need not be listed. */
  private static View only(Predicate<ObjectId> matters, View view) {
    return new View() {
      @Override
      public @Nullable ObjectState object(ObjectId id) {
        return matters.test(id) ? view.object(id) : null;
      }

      @Override
      public boolean covers(Permission permission) {
        return view.covers(permission);
      }
    };
  }
}
