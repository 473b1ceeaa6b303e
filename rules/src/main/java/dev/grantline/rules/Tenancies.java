package dev.grantline.rules;

import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.DesiredRemoval;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RemovalReason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final Tenancy tenancy;
  private final Lookup view;
  private final @Nullable ObjectState namespace;
  private final Map<ObjectId, ObjectState> owned = new LinkedHashMap<>();
  private final List<ObjectState> objects;
  private final List<Object> desired = new ArrayList<>();
  private final List<Tally> tallies = new ArrayList<>();

  private Tenancies(Tenancy tenancy, List<ObjectState> objects, Lookup view) {
    this.tenancy = tenancy;
    this.view = view;
    this.objects = objects;
    ObjectState found = view.object(tenancy.namespaceId());
    this.namespace = found == null || found.getTerminating() ? null : found;
    objects.stream()
        .filter(object -> tenancy.owns(object) && !object.getTerminating())
        .forEach(object -> owned.put(object.getId(), object));
  }

  /**
   * Null if the template does not select the namespace and has no object for it.
   *
   * @param objects every object that bears the pair's labels, or lost them while the pair kept it
   * @param discarded whether a template of some name was deleted under {@code deletionPolicy:
   *     Delete}
   */
  public static @Nullable Verdict judge(
      Tenancy tenancy, List<ObjectState> objects, Lookup view, Predicate<String> discarded) {
    Tenancies pair = new Tenancies(tenancy, objects, view);
    ObjectState template = view.object(tenancy.templateId());
    ObjectState namespace = pair.namespace;
    if (template == null) {
      pair.sweep(discarded.test(tenancy.template()) ? RemovalReason.TEMPLATE_DELETED : null);
    } else if (TemplateFlaws.first(template).isPresent()) {
      pair.sweep(null);
    } else if (namespace == null || !Templates.chooses(Templates.spec(template), namespace)) {
      pair.sweep(RemovalReason.NOT_YIELDED);
    } else {
      pair.provide(Templates.yields(Templates.spec(template), tenancy, namespace.getUid()));
    }
    return objects.isEmpty() && pair.tallies.isEmpty()
        ? null
        : new Verdict(null, pair.desired, pair.tallies);
  }

  /** Removes what has lost its tenant or its consent, and the rest too if there is a reason. */
  private void sweep(@Nullable RemovalReason rest) {
    // While namespaces are unknown, a missing one is not taken for deleted.
    if (owned.isEmpty() || (namespace == null && view.object(KUBE_SYSTEM) == null)) {
      return;
    }
    for (ObjectState object : owned.values()) {
      loss(object).or(() -> Optional.ofNullable(rest)).ifPresent(reason -> remove(object, reason));
    }
    if (!desired.isEmpty()) {
      count(Tally.Of.UNWRITTEN, null);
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

  private void provide(List<Templates.Yield> yields) {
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
    TemplateWriteOrder handover = new TemplateWriteOrder(wanted.values(), owned);
    boolean written = wanted.keySet().containsAll(owned.keySet());
    for (DesiredGenerated object : wanted.values()) {
      written &= provide(object, handover);
    }
    for (ObjectState object : owned.values()) {
      if (!wanted.containsKey(object.getId()) && !handover.holds(object)) {
        remove(object, loss(object).orElse(RemovalReason.NOT_YIELDED));
      }
    }
    if (!written) {
      count(Tally.Of.UNWRITTEN, null);
    }
  }

  /** Returns whether the object is as wanted. */
  private boolean provide(DesiredGenerated wanted, TemplateWriteOrder handover) {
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
      desired.add(Generated.reclaiming(wanted, present.getUid()));
      return false;
    }
    if (present != null && (foreign || present.getTerminating() || handover.holds(present))) {
      handover.standInFor(wanted).ifPresent(desired::add);
      return false;
    }
    if (present != null && !Generated.canBecome(present, wanted)) {
      remove(present, RemovalReason.NOT_YIELDED);
      return false;
    }
    desired.add(wanted);
    return present != null && Generated.isAs(present, wanted);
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
    desired.add(new DesiredRemoval(object.getId(), object.getUid(), reason));
  }

  private void count(Tally.Of what, @Nullable ObjectId about) {
    tallies.add(new Tally(what, tenancy.templateId(), about));
  }
}
