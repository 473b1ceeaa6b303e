package dev.grantline.rules;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.Crossing;
import dev.grantline.schemas.avro.DesiredBinding;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Owner;
import dev.grantline.schemas.avro.ProfileSpec;
import dev.grantline.schemas.avro.RemovalReason;
import dev.grantline.schemas.avro.Selector;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The verdict on a Profile and a Target: whether they match, and which bindings that takes. */
public final class Matches {
  /** Of several live bindings the first stays: anyone's before Grantline's, then the oldest. */
  private static final Comparator<ObjectState> FIRST_TO_KEEP =
      comparing(Matches::isGrantlines)
          .thenComparing(binding -> requireNonNullElse(binding.getCreated(), Instant.EPOCH))
          .thenComparing(binding -> binding.getId().getName());

  /** Only someone who takes these names on purpose can use them all up. */
  private static final int BINDING_NAMES = 100;

  private Matches() {}

  /**
   * Null if the Profile does not select the Target and the pair has no binding.
   *
   * @param bindings every binding that stands for the pair, whichever Profile of that name owns it
   * @param deleted whether the Profile with some uid is known to be deleted
   */
  public static @Nullable Verdict judge(
      Match match, List<ObjectState> bindings, View view, Predicate<String> deleted) {
    ObjectState profile = view.object(match.profile());
    List<ObjectState> owned = new ArrayList<>();
    List<ObjectState> orphans = new ArrayList<>();
    for (ObjectState binding :
        bindings.stream().filter(b -> !b.getTerminating()).sorted(FIRST_TO_KEEP).toList()) {
      String owner = requireNonNull(binding.getController()).getUid();
      if (profile != null && owner.equals(profile.getUid())) {
        owned.add(binding);
      } else if (deleted.test(owner)) {
        orphans.add(binding);
      }
    }
    Verdict verdict =
        profile == null
            ? new Verdict(null, List.of(), List.of())
            : judge(match, profile, owned, view);
    List<Object> desired = new ArrayList<>(verdict.desired());
    // If a Profile was recreated, its new binding is created before the old one is deleted.
    if (desired.stream().noneMatch(DesiredBinding.class::isInstance)) {
      desired.addAll(remove(orphans, RemovalReason.PROFILE_DELETED));
    }
    boolean nothing =
        bindings.isEmpty() && verdict.crossing() == null && verdict.tallies().isEmpty();
    return nothing ? null : new Verdict(verdict.crossing(), desired, verdict.tallies());
  }

  /** The pair's cross-namespace reference, if it has one, without the rest of the verdict. */
  public static @Nullable Crossing crossing(Match match, View view) {
    ObjectState profile = view.object(match.profile());
    ObjectState target = view.object(match.target());
    return profile != null && selects(profile, target)
        ? Verdict.crossing(profile, match.link(), match.link().isPermitted(view))
        : null;
  }

  private static boolean selects(ObjectState profile, @Nullable ObjectState target) {
    return target != null
        && isValid(profile)
        && Selectors.matches(selector(profile), target.getLabels());
  }

  private static boolean isValid(ObjectState profile) {
    return Selectors.flaw(selector(profile)).isEmpty();
  }

  private static Verdict judge(
      Match match, ObjectState profile, List<ObjectState> owned, View view) {
    ObjectState target = view.object(match.target());
    boolean selected = selects(profile, target);
    boolean permitted = match.link().isPermitted(view);
    Crossing crossing = selected ? Verdict.crossing(profile, match.link(), permitted) : null;
    if (!permitted) {
      return new Verdict(crossing, remove(owned, RemovalReason.NOT_GRANTED), List.of());
    }
    if (!selected) {
      // An invalid selector deletes no binding, so that a typo cannot undeploy a fleet.
      RemovalReason reason =
          target == null ? RemovalReason.TARGET_GONE : RemovalReason.NOT_SELECTED;
      return new Verdict(
          null,
          !owned.isEmpty() && isValid(profile) ? remove(owned, reason) : List.of(),
          List.of());
    }
    return new Verdict(
        crossing,
        exactlyOne(match, profile, owned, view),
        List.of(new Tally(Tally.Of.MATCHES, match.profile())));
  }

  private static List<Object> exactlyOne(
      Match match, ObjectState profile, List<ObjectState> owned, View view) {
    if (owned.isEmpty()) {
      return profile.getTerminating()
          ? List.of()
          : freeName(match, view).<Object>map(id -> binding(id, match, profile)).stream().toList();
    }
    List<Object> desired =
        new ArrayList<>(remove(owned.subList(1, owned.size()), RemovalReason.DUPLICATE));
    ObjectState kept = owned.get(0);
    // SolAr leaves the old Release in its own bindings. Rewriting those would roll out every past
    // edit at once.
    if (isGrantlines(kept)
        && !profile.getTerminating()
        && !releaseOf(kept).equals(releaseOf(profile))) {
      desired.add(binding(kept.getId(), match, profile));
    }
    return desired;
  }

  /** The usual name may be held by a binding that is terminating, or is someone else's. */
  private static Optional<ObjectId> freeName(Match match, View view) {
    return IntStream.range(0, BINDING_NAMES)
        .mapToObj(
            attempt ->
                Kind.RELEASE_BINDING.id(match.profile().getNamespace(), match.bindingName(attempt)))
        .filter(id -> view.object(id) == null)
        .findFirst();
  }

  private static DesiredBinding binding(ObjectId id, Match match, ObjectState profile) {
    Owner owner =
        new Owner(Kind.GROUP, Kind.PROFILE.toString(), match.profile().getName(), profile.getUid());
    return new DesiredBinding(id, owner, match.target(), releaseOf(profile));
  }

  private static List<Object> remove(List<ObjectState> bindings, RemovalReason reason) {
    return bindings.stream()
        .<Object>map(binding -> new DesiredRemoval(binding.getId(), binding.getUid(), reason))
        .toList();
  }

  /** An absent selector matches everything. */
  public static Selector selector(ObjectState profile) {
    return profile.getSpec() instanceof ProfileSpec spec
        ? spec.getTargetSelector()
        : new Selector(List.of(), null);
  }

  private static String releaseOf(ObjectState object) {
    return Link.of(object, Kind.RELEASE).to().getName();
  }

  private static boolean isGrantlines(ObjectState binding) {
    return Names.GRANTLINE.equals(binding.getLabels().get(Names.MANAGED_BY));
  }
}
