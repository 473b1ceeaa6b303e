package dev.grantline.kube.internal;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.internal.ApiFamily;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How long one API server is asked to keep a watch request open. A silent watch is noticed only
 * when its request fails to end, so the watch of grants is short. The others are long, to save
 * requests.
 *
 * <p>Some proxies cut a connection that has been quiet for a minute or so, and each cut is a gap.
 * When two watches in a row break after the same silence, the timeout drops to half of it.
 */
public final class WatchTimeouts {
  private static final Logger logger = LoggerFactory.getLogger(WatchTimeouts.class);
  private static final Duration GRANTS = Duration.ofSeconds(15);
  private static final Duration OTHERS = Duration.ofMinutes(3);
  private static final Duration SAME_WITHIN = Duration.ofSeconds(2);

  /** How late a server may end a request. */
  public static final Duration GRACE = Duration.ofSeconds(4);

  /** No watch is silent for longer than this without breaking. */
  public static final Duration LONGEST_SILENCE = OTHERS.plus(GRACE);

  /** What was learnt must outlast a client, since each attempt of a role makes a new one. */
  private static final Map<String, WatchTimeouts> BY_SERVER = new ConcurrentHashMap<>();

  private final String server;
  private Duration longest =
      Duration.ofSeconds(
          Longs.constrainToRange(
              Long.getLong("grantline.watch.seconds", Long.MAX_VALUE), 2, OTHERS.toSeconds()));
  private Duration lastSilence = Duration.ZERO;
  private long lastBreakAt;

  WatchTimeouts(String server) {
    this.server = server;
  }

  public static WatchTimeouts of(String server) {
    return BY_SERVER.computeIfAbsent(server, WatchTimeouts::new);
  }

  public synchronized Duration timeout(Kind kind) {
    return ApiFamily.isGrant(kind) ? Comparators.min(GRANTS, longest) : longest;
  }

  /** Notes that a watch broke at some {@link System#nanoTime}, after a silence. */
  public synchronized void noteBreak(Kind kind, long at, Duration silence) {
    // Outages alone would often break watches after about the same short silence.
    if (ApiFamily.isGrant(kind) || silence.compareTo(GRANTS) <= 0) {
      return;
    }
    Duration half = Duration.ofSeconds(silence.toSeconds() / 2);
    // One outage breaks many watches at once, and those count as one.
    boolean separate = at - lastBreakAt > silence.dividedBy(2).toNanos();
    if (separate
        && silence.minus(lastSilence).abs().compareTo(SAME_WITHIN) < 0
        && half.compareTo(longest) < 0) {
      longest = half;
      logger.warn(
          "Watches of {} break after {} s without events, perhaps in a proxy. Renewing them every {} s from now on.",
          server,
          silence.toSeconds(),
          half.toSeconds());
    }
    lastSilence = silence;
    lastBreakAt = at;
  }
}
