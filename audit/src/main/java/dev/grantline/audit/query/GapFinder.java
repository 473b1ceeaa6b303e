package dev.grantline.audit.query;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import dev.grantline.audit.fleet.ClusterStatus;
import dev.grantline.audit.model.ClusterLog;
import dev.grantline.audit.model.Position;
import dev.grantline.audit.model.Span;
import dev.grantline.audit.model.Sql;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Cursor;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Checkpoints;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the gaps in clusters' logs that overlap the time asked about. */
record GapFinder(Sql sql, Window window) {
  /**
   * RenderArtifacts are watched on their own, and matter only to some questions.
   *
   * @param only null for each family that a cluster's log has
   */
  List<BlindSpot> of(List<ClusterLog> clusters, @Nullable ApiFamily only, boolean withArtifacts) {
    List<BlindSpot> all = new ArrayList<>();
    for (ClusterLog cluster : clusters) {
      List<ApiFamily> logged = familiesOf(cluster);
      List<ApiFamily> asked = only == null ? logged : List.of(only);
      List<BlindSpot> gaps = new ArrayList<>();
      for (ApiFamily family : asked) {
        gaps.addAll(
            of(cluster, family.grant(), family == logged.get(0) ? "" : " for " + family.title()));
      }
      if (withArtifacts && asked.contains(ApiFamily.SOLAR)) {
        gaps.addAll(of(cluster, Kind.RENDER_ARTIFACT, " for RenderArtifacts"));
      }
      if (cluster.unevaluated() != null) {
        String reason = "is logged, but no topology has evaluated it";
        gaps.add(new BlindSpot(cluster.name(), cluster.unevaluated().minusMillis(1), null, reason));
      }
      all.addAll(join(gaps.stream().filter(this::isTouched).toList()));
    }
    all.sort(comparing(BlindSpot::from));
    return all;
  }

  /** A log that has no snapshot yet lacks the default family. */
  private List<ApiFamily> familiesOf(ClusterLog cluster) {
    List<String> kinds =
        sql.list(
            row -> row.text("kind"), "SELECT kind FROM began WHERE cluster = ?", cluster.name());
    List<ApiFamily> families =
        ApiFamily.ALL.stream()
            .filter(family -> kinds.contains(Keys.kindPart(family.grant())))
            .toList();
    return families.isEmpty() ? ApiFamily.DEFAULT.asList() : families;
  }

  private List<BlindSpot> of(ClusterLog cluster, Kind kind, String suffix) {
    String name = cluster.name();
    List<BlindSpot> gaps =
        new ArrayList<>(
            sql.list(
                row ->
                    new BlindSpot(
                        name, row.time("since"), row.time("until"), "was not watched" + suffix),
                "SELECT since, until FROM gap WHERE cluster = ? AND kind = ? AND since < until",
                name,
                Keys.kindPart(kind)));
    Instant began =
        sql.first(
                row -> row.time("time"),
                "SELECT time FROM began WHERE cluster = ? AND kind = ?",
                name,
                Keys.kindPart(kind))
            .orElse(null);
    String unlogged = "was not in the log yet" + suffix;
    if (began == null || (window.since() != null && window.since().isBefore(began))) {
      Instant start =
          requireNonNullElse(window.since(), window.isInstant() ? window.now() : Instant.EPOCH);
      gaps.add(new BlindSpot(name, start.minusMillis(1), began, unlogged));
    } else if (window.since() == null && window.until() != null && !window.until().isAfter(began)) {
      gaps.add(new BlindSpot(name, window.until().minusMillis(1), began, unlogged));
    }
    Head head = cluster.head();
    Cursor cursor = cluster.cursor();
    if (cursor.getBroken() || (head != null && !reaches(cursor, head))) {
      gaps.add(new BlindSpot(name, cursor.getTime(), null, "has a hole in its log"));
    } else if (began != null && (head == null || !head.getRetired())) {
      Instant heard = head == null ? null : Checkpoints.inSyncAt(head, kind);
      Instant since = requireNonNullElse(heard, cursor.getTime());
      if (head != null && hasStopped(head)) {
        since = Comparators.min(since, provenUntil(name).orElse(since));
      }
      gaps.add(new BlindSpot(name, since, null, "has not been heard from" + suffix));
    }
    return gaps;
  }

  /** A bridge that has stopped will never report a watch that was silent in its last moments. */
  private boolean hasStopped(Head head) {
    return Checkpoints.isHeartbeat(head)
        && requireNonNull(Checkpoints.lastHeard(head))
            .plus(ClusterStatus.SILENCE)
            .isBefore(window.now());
  }

  private Optional<Instant> provenUntil(String cluster) {
    return sql.first(
        row -> row.time("proven"),
        "SELECT proven FROM cluster WHERE name = ? AND proven NOT NULL",
        cluster);
  }

  /** No later record links to the last one, so only the head can show that it was altered. */
  private static boolean reaches(Cursor cursor, Head head) {
    return cursor.getSequence() > head.getSequence() || cursor.getHash().equals(head.getHash());
  }

  /** A gap excludes its ends, since a heartbeat and a snapshot show the state at those times. */
  private boolean isTouched(BlindSpot gap) {
    return gap.from().isBefore(window.horizon())
        && (gap.to() == null || gap.to().toEpochMilli() > window.first());
  }

  /** Overlapping gaps become one, under the reason of the one that was found first. */
  private static List<BlindSpot> join(List<BlindSpot> gaps) {
    List<BlindSpot> joined = new ArrayList<>();
    for (Span whole : Span.union(gaps.stream().map(GapFinder::span))) {
      BlindSpot first =
          gaps.stream()
              .filter(gap -> span(gap).intersect(whole).isPresent())
              .findFirst()
              .orElseThrow();
      joined.add(new BlindSpot(first.cluster(), whole.began(), whole.ended(), first.reason()));
    }
    return joined;
  }

  private static Span span(BlindSpot gap) {
    return new Span(
        Position.of(gap.from(), 1), gap.to() == null ? Position.OPEN : Position.of(gap.to(), 0));
  }
}
