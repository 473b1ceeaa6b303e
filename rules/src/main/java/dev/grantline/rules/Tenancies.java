package dev.grantline.rules;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.grantline.rules.internal.HeldSelection;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RemovalReason;
import dev.grantline.schemas.avro.TemplateSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which grants and RoleBindings a GrantTemplate should generate for one namespace. */
public final class Tenancies {
  /** Every cluster has this namespace, so a view without it does not know namespaces at all. */
  public static final ObjectId KUBE_SYSTEM = Kind.NAMESPACE.id("", "kube-system");

  /** All that these rules may ask about a cluster. */
  public interface Lookup {
    @Nullable ObjectState object(ObjectId id);
  }

  /** What a valid template asks for now, and what must wait for it. */
  private record Edit(
      Collection<DesiredGenerated> wanted,
      TemplateWriteOrder order,
      TemplateReplacements replacements,
      boolean dropped) {}

  private final Tenancy tenancy;
  private final Lookup view;
  private final @Nullable ObjectState namespace;
  private final @Nullable PreviousVerdict previous;
  private final Map<ObjectId, ObjectState> owned = new LinkedHashMap<>();
  private final List<ObjectState> objects;
  private final Map<ObjectId, Object> desired = new LinkedHashMap<>();
  private final Set<Tally> remembered = new LinkedHashSet<>();
  private final List<Tally> tallies = new ArrayList<>();
  private @Nullable ObjectId firstHeld;

  private Tenancies(
      Tenancy tenancy, List<ObjectState> objects, Lookup view, @Nullable Verdict previous) {
    this.tenancy = tenancy;
    this.view = view;
    this.objects = objects;
    this.previous = previous == null ? null : new PreviousVerdict(previous);
    ObjectState found = view.object(tenancy.namespaceId());
    this.namespace = found == null || found.getTerminating() ? null : found;
    objects.stream()
        .filter(object -> tenancy.owns(object) && !object.getTerminating())
        .forEach(object -> owned.put(object.getId(), object));
  }

  /**
   * Null if the template does not select the namespace and has no object for it. Knowing no earlier
   * verdict, this holds an old object only for access that the template still gives.
   *
   * @param objects every object that bears the pair's labels, or lost them while the pair kept it
   * @param discarded whether a template of some name was deleted under {@code deletionPolicy:
   *     Delete}
   */
  public static @Nullable Verdict judge(
      Tenancy tenancy, List<ObjectState> objects, Lookup view, Predicate<String> discarded) {
    return judge(tenancy, objects, view, discarded, null);
  }

  /**
   * The same, and it also holds what an edit replaces with an object that does not exist yet.
   *
   * @param previous the last verdict on the pair, which is empty before the first
   */
  public static @Nullable Verdict judge(
      Tenancy tenancy,
      List<ObjectState> objects,
      Lookup view,
      Predicate<String> discarded,
      @Nullable Verdict previous) {
    Tenancies pair = new Tenancies(tenancy, objects, view, previous);
    ObjectState template = view.object(tenancy.templateId());
    ObjectState namespace = pair.namespace;
    if (template == null) {
      pair.sweep(discarded.test(tenancy.template()) ? RemovalReason.TEMPLATE_DELETED : null);
    } else if (TemplateFlaws.first(template).isPresent()) {
      pair.sweep(null);
      pair.remembered.addAll(pair.previous == null ? List.of() : pair.previous.tallies());
    } else if (namespace == null
        || !Templates.chooses(
            HeldSelection.of(template).orElse(Templates.spec(template)), namespace)) {
      pair.sweep(RemovalReason.NOT_YIELDED);
    } else {
      TemplateSpec spec = Templates.spec(template);
      pair.provide(
          Templates.yields(spec, tenancy, namespace.getUid()), !Templates.chooses(spec, namespace));
    }
    pair.tallies.addAll(pair.remembered);
    return objects.isEmpty() && pair.tallies.isEmpty()
        ? null
        : new Verdict(null, List.copyOf(pair.desired.values()), pair.tallies);
  }

  /** Removes what has lost its tenant or its consent, and the rest too if there is a reason. */
  private void sweep(@Nullable RemovalReason rest) {
    // While namespaces are unknown, a missing one is not taken for deleted.
    if (objects.isEmpty() || (namespace == null && view.object(KUBE_SYSTEM) == null)) {
      return;
    }
    for (ObjectState object : owned.values()) {
      loss(object).or(() -> Optional.ofNullable(rest)).ifPresent(reason -> remove(object, reason));
    }
    reclaimLeftovers(object -> rest != null || loss(object).isPresent());
    if (!desired.isEmpty()) {
      count(Tally.Of.UNWRITTEN, null);
    }
  }

  /** An object that lost its labels gets them back first, since only they allow its deletion. */
  private void reclaimLeftovers(Predicate<ObjectState> mustGo) {
    for (ObjectState object : objects) {
      DesiredGenerated last = previous == null ? null : previous.kept(object.getId());
      if (last != null && !tenancy.owns(object) && mayReclaim(object) && mustGo.test(object)) {
        desire(Generated.reclaiming(last, object.getUid()));
      }
    }
  }

  private Optional<RemovalReason> loss(ObjectState object) {
    if (namespace == null
        || !namespace
            .getUid()
            .equals(object.getLabels().getOrDefault(Names.TENANT_UID, namespace.getUid()))) {
      return Optional.of(RemovalReason.TENANT_GONE);
    }
    ObjectId id = object.getId();
    return id.getNamespace().equals(tenancy.tenant()) || isAccepted(id)
        ? Optional.empty()
        : Optional.of(RemovalReason.NOT_CONSENTING);
  }

  /** A tenant that is {@code dropped} by an edit that is held gets nothing new. */
  private void provide(List<Templates.Yield> yields, boolean dropped) {
    count(Tally.Of.TENANTS, null);
    Map<ObjectId, DesiredGenerated> wanted = new LinkedHashMap<>();
    for (Templates.Yield each : yields) {
      ObjectId id = each.object().getId();
      if (each.needsConsent() && !isAccepted(id)) {
        count(Tally.Of.WITHHELD, id);
      } else {
        wanted.putIfAbsent(id, each.object());
      }
    }
    Edit edit =
        new Edit(
            wanted.values(),
            new TemplateWriteOrder(wanted.values(), owned),
            new TemplateReplacements(tenancy.tenant(), yields, owned, view, previous),
            dropped);
    boolean written = !dropped && wanted.keySet().containsAll(owned.keySet());
    if (dropped) {
      count(Tally.Of.DROPPED, null);
    } else {
      for (DesiredGenerated object : wanted.values()) {
        written &= provide(object, edit);
      }
    }
    for (ObjectState object : owned.values()) {
      if (!desired.containsKey(object.getId()) && !hold(object, edit)) {
        remove(object, loss(object).orElse(RemovalReason.NOT_YIELDED));
      }
    }
    reclaimLeftovers(object -> true);
    yields.stream()
        .map(each -> each.object().getId())
        .filter(id -> !desired.containsKey(id))
        .forEach(id -> remember(Tally.Of.MISSING, id));
    if (firstHeld != null && !dropped) {
      count(Tally.Of.HOLDING, firstHeld);
    }
    if (!written) {
      count(Tally.Of.UNWRITTEN, null);
    }
  }

  /** Returns whether the object is as wanted. */
  private boolean provide(DesiredGenerated wanted, Edit edit) {
    ObjectId id = wanted.getId();
    ObjectState present = view.object(id);
    boolean unlabelled = present != null && !tenancy.owns(present);
    boolean foreign = present != null && unlabelled && !mayReclaim(present);
    if (foreign) {
      count(Tally.Of.CONFLICTS, id);
    } else {
      count(Kind.ROLE_BINDING.is(id) ? Tally.Of.ROLE_BINDINGS : Tally.Of.GRANTS, null);
    }
    if (present != null && unlabelled && !foreign) {
      desire(Generated.reclaiming(wanted, present.getUid()));
      return false;
    }
    if (present != null
        && (foreign
            || present.getTerminating()
            || !Generated.canBecome(present, wanted)
            || hold(present, edit))) {
      edit.replacements
          .standInForNewRole(wanted)
          .or(() -> foreign ? Optional.empty() : edit.order.standInFor(wanted))
          .ifPresent(this::desire);
      return false;
    }
    desire(wanted);
    return present != null && Generated.isAs(present, wanted);
  }

  /** Keeps an old object if it must wait, and returns whether it must. No hold outlasts a loss. */
  private boolean hold(ObjectState old, Edit edit) {
    List<DesiredGenerated> awaited = edit.replacements.awaitedBy(old);
    if ((awaited.isEmpty() && !edit.dropped && !edit.order.holds(old)) || loss(old).isPresent()) {
      return false;
    }
    List<DesiredGenerated> successors = new ArrayList<>(awaited);
    edit.wanted.stream()
        .filter(next -> !Collections.disjoint(Generated.allowedBy(old), Generated.allowedBy(next)))
        .forEach(successors::add);
    Map<String, String> labels = tenancy.labels(requireNonNull(namespace).getUid());
    if (successors.isEmpty()) {
      // A dropped tenant does not get what the edit puts in the object's place, so it keeps this.
      boolean exchanged =
          edit.dropped
              && edit.wanted.stream()
                  .anyMatch(
                      next ->
                          next.getId().equals(old.getId()) && !Generated.allowedBy(next).isEmpty());
      if (exchanged) {
        desire(new DesiredGenerated(old.getId(), labels, requireNonNull(old.getSpec()), null));
      }
      return exchanged;
    }
    desire(Generated.narrowedTo(successors, old, labels));
    for (DesiredGenerated next : awaited) {
      remember(Tally.Of.REPLACED, old.getId());
      remember(Tally.Of.AWAITED, next.getId());
    }
    firstHeld = requireNonNullElse(firstHeld, old.getId());
    return true;
  }

  /** An object whose labels were edited is taken back, unless they name another template. */
  private boolean mayReclaim(ObjectState object) {
    return objects.contains(object)
        && Tenancy.of(object).map(other -> view.object(other.templateId())).isEmpty();
  }

  private boolean isAccepted(ObjectId grant) {
    return !grant.getNamespace().startsWith(Templates.RESERVED)
        && Templates.consents(view.object(Kind.NAMESPACE.id("", grant.getNamespace())));
  }

  private void remove(ObjectState object, RemovalReason reason) {
    desired.putIfAbsent(
        object.getId(), new DesiredRemoval(object.getId(), object.getUid(), reason));
  }

  private void desire(DesiredGenerated object) {
    desired.putIfAbsent(object.getId(), object);
  }

  private void remember(Tally.Of what, ObjectId about) {
    remembered.add(new Tally(what, tenancy.templateId(), about));
  }

  private void count(Tally.Of what, @Nullable ObjectId about) {
    tallies.add(new Tally(what, tenancy.templateId(), about));
  }
}
