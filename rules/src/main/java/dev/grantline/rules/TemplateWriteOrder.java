package dev.grantline.rules;

import static dev.grantline.rules.Generated.allowedBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.disjoint;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Orders the writes after a GrantTemplate is edited, so that a permission which both versions give
 * is never revoked in between.
 *
 * <p>A grant is left unchanged while it holds a permission that has not yet reached its new grant.
 * If that one waits too, as when two grants swap entries, a copy of it stands in under another
 * name. Widening one of the two would not do: a grant pairs every from with every to.
 */
final class TemplateWriteOrder {
  /** What is to stay, and is not yet in an object that will keep it. */
  private final Set<List<Object>> unsettled = new HashSet<>();

  /** The part of that which no stand-in holds either. */
  private final Set<List<Object>> unguarded = new HashSet<>();

  /** The part of that which is allowed now. */
  private final Set<List<Object>> atRisk = new HashSet<>();

  private final Set<ObjectId> standIns = new HashSet<>();

  TemplateWriteOrder(Collection<DesiredGenerated> wanted, Map<ObjectId, ObjectState> owned) {
    wanted.forEach(object -> unsettled.addAll(allowedBy(object)));
    for (DesiredGenerated object : wanted) {
      ObjectState present = owned.get(object.getId());
      if (present != null) {
        Sets.intersection(allowedBy(object), allowedBy(present)).forEach(unsettled::remove);
      }
    }
    if (unsettled.isEmpty()) {
      return;
    }
    unguarded.addAll(unsettled);
    for (DesiredGenerated object : wanted) {
      ObjectState standIn = owned.get(standIn(object).getId());
      if (standIn != null && Set.copyOf(allowedBy(object)).equals(allowedBy(standIn))) {
        standIns.add(standIn.getId());
        unguarded.removeAll(allowedBy(object));
      }
    }
    owned
        .values()
        .forEach(object -> atRisk.addAll(Sets.intersection(unguarded, allowedBy(object))));
  }

  /** Whether an object must stay as it is for now. */
  boolean holds(ObjectState object) {
    Set<List<Object>> waiting = standIns.contains(object.getId()) ? unsettled : unguarded;
    return !waiting.isEmpty() && !disjoint(allowedBy(object), waiting);
  }

  /** For an object that cannot be written now: its stand-in, if another is waiting for it. */
  Optional<DesiredGenerated> standInFor(DesiredGenerated object) {
    return disjoint(allowedBy(object), atRisk) ? Optional.empty() : Optional.of(standIn(object));
  }

  /** Named after its content, so that a stand-in is never edited. */
  static DesiredGenerated standIn(DesiredGenerated object) {
    ObjectId id = object.getId();
    String stem = CharMatcher.anyOf(".-").trimTrailingFrom(Ascii.truncate(id.getName(), 200, ""));
    String hash =
        Hashes.hex(Hashes.of((id.getName() + object.getSpec()).getBytes(UTF_8))).substring(0, 8);
    return new DesiredGenerated(
        new ObjectId(id.getGroup(), id.getKind(), id.getNamespace(), stem + "-handover-" + hash),
        object.getLabels(),
        object.getSpec(),
        null);
  }
}
