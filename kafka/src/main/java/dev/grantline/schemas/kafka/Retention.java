package dev.grantline.schemas.kafka;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.common.config.TopicConfig;

/** How long a topic keeps its records. */
public enum Retention {
  FOREVER,
  COMPACTED,
  THIRTY_DAYS;

  /** Required settings whose value is Kafka's default, so a topic may have it without asking. */
  private static final Set<String> SAFE_BY_DEFAULT =
      Set.of(TopicConfig.RETENTION_BYTES_CONFIG, TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG);

  /** The settings without which records would be lost. */
  public Map<String, String> required() {
    return switch (this) {
      case FOREVER ->
          Map.of(
              TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
              TopicConfig.RETENTION_MS_CONFIG, "-1",
              TopicConfig.RETENTION_BYTES_CONFIG, "-1",
              TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
      case COMPACTED ->
          Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
      case THIRTY_DAYS -> Map.of();
    };
  }

  /** The settings that such a topic should have, so that it keeps every acknowledged record. */
  public SortedMap<String, String> settings(int replicationFactor) {
    SortedMap<String, String> settings = new TreeMap<>(required());
    settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicationFactor >= 3 ? "2" : "1");
    if (this == THIRTY_DAYS) {
      settings.put(TopicConfig.RETENTION_MS_CONFIG, String.valueOf(Duration.ofDays(30).toMillis()));
    }
    return settings;
  }

  /** The settings to try when creating such a topic, from the best to the fewest that are safe. */
  List<Map<String, String>> choices(int replicationFactor) {
    Map<String, String> best = settings(replicationFactor);
    if (this == COMPACTED) {
      // Only closed segments are compacted, and a start reads whatever is not.
      best.put(TopicConfig.SEGMENT_MS_CONFIG, String.valueOf(Duration.ofMinutes(10).toMillis()));
    }
    Set<String> negotiable =
        Sets.filter(
            best.keySet(),
            setting -> !required().containsKey(setting) || SAFE_BY_DEFAULT.contains(setting));
    return Sets.powerSet(negotiable).stream()
        .sorted(Comparator.comparingInt(Set::size))
        .map(dropped -> Map.copyOf(Maps.filterKeys(best, setting -> !dropped.contains(setting))))
        .toList();
  }
}
