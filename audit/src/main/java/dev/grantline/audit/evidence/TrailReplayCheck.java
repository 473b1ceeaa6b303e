package dev.grantline.audit.evidence;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.model.Position;
import dev.grantline.rules.Rule;
import dev.grantline.rules.evaluator.Chain;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.avro.AccessChange;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.PermissionChange;
import dev.grantline.schemas.avro.SnapshotBegan;
import dev.grantline.schemas.avro.SnapshotEnded;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares what a replay of one cluster's log yields with what the topology wrote. */
final class TrailReplayCheck {
  private final Supplier<@Nullable TrailRecord> stored;
  private final Instant since;
  private Position exemptThrough = new Position(Long.MIN_VALUE, 0);
  private @Nullable Position afterHole;
  private boolean comparable = true;
  private final Set<ApiFamily> doubtful = EnumSet.noneOf(ApiFamily.class);
  private boolean rebuilding;
  private long compared;
  private long unevaluated;
  private @Nullable String finding;

  /** The supplier yields the cluster's stored trail in order, and then null. */
  TrailReplayCheck(Supplier<@Nullable TrailRecord> stored, Instant since) {
    this.stored = stored;
    this.since = since;
  }

  /**
   * Checks the results of one log record.
   *
   * @param evaluated whether the topology has committed past the record
   */
  void add(Event event, Chain.Fit fit, List<TrailRecord> expected, boolean evaluated) {
    if (fit == Chain.Fit.STALE) {
      return;
    }
    unevaluated += evaluated ? 0 : 1;
    // After a hole or under other rules, the topology's state may differ from this replay's. Both
    // are the same again from the end of a full snapshot under these rules.
    if (event.getBody() instanceof SnapshotBegan began && fit.isApplied()) {
      boolean ours = began.getRulesVersion() == Rule.VERSION;
      if (!ours || fit != Chain.Fit.NEXT) {
        comparable = false;
        doubtful.addAll(ApiFamily.ALL);
      }
      // Each family's state is rebuilt by a snapshot of its own.
      comparable &=
          !(ours
              && began.getFull()
              && doubtful.removeIf(
                  family -> began.getKinds().contains(family.grant().qualifiedName())));
      rebuilding = ours && Chain.startsAfresh(began);
    }
    if (!comparable || !fit.isApplied() || event.getTime().isBefore(since)) {
      exempt(event, fit);
      comparable |= rebuilding && fit.isApplied() && event.getBody() instanceof SnapshotEnded;
    } else {
      afterHole = null;
      expected.forEach(record -> compare(record, evaluated));
    }
  }

  /** Records after a hole are not compared, unless the chain resumes and shows them as foreign. */
  private void exempt(Event event, Chain.Fit fit) {
    Position at = Position.of(event.getTime(), event.getSequence());
    if (fit.isApplied()) {
      exemptThrough = at;
      afterHole = null;
    } else {
      afterHole = at;
    }
  }

  private void compare(TrailRecord expected, boolean evaluated) {
    if (finding != null) {
      return;
    }
    TrailRecord actual = next();
    if (actual == null) {
      finding = evaluated ? "The trail lacks %s.".formatted(describe(expected)) : null;
    } else if (!actual.equals(expected)) {
      finding =
          "The trail differs from the log. A replay yields %s, where the trail has %s."
              .formatted(describe(expected), describe(actual));
    } else {
      compared++;
    }
  }

  /** Call after the last log record. */
  Optional<String> finish() {
    exemptThrough = requireNonNullElse(afterHole, exemptThrough);
    TrailRecord extra = finding == null ? next() : null;
    return Optional.ofNullable(
        extra == null
            ? finding
            : "The trail has %s, which the log does not explain.".formatted(describe(extra)));
  }

  private @Nullable TrailRecord next() {
    TrailRecord record = stored.get();
    while (record != null
        && Position.of(record.getTime(), record.getSequence()).compareTo(exemptThrough) <= 0) {
      record = stored.get();
    }
    return record;
  }

  long compared() {
    return compared;
  }

  long unevaluated() {
    return unevaluated;
  }

  private static String describe(TrailRecord record) {
    String what = record.getBody().getClass().getSimpleName();
    if (record.getBody() instanceof AccessChange change) {
      what =
          "%s, %s to %s"
              .formatted(
                  change.getChange(),
                  Names.describe(change.getFrom()),
                  Names.describe(change.getTo()));
    } else if (record.getBody() instanceof PermissionChange change) {
      what =
          "a permission %s by grant %s/%s"
              .formatted(
                  change.getOpened() ? "opened" : "closed",
                  change.getPermission().getNamespace(),
                  change.getGrant());
    }
    return "%s (%s) for log record %d".formatted(record.getId(), what, record.getSequence());
  }
}
