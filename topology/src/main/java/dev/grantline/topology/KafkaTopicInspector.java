package dev.grantline.topology;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicIds;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Asks a broker what {@link LostTopicRepair} needs to know. */
record KafkaTopicInspector(Topics topics) implements LostTopicRepair.Inspector {
  @Override
  public Map<String, String> ids() {
    Map<String, String> changelogs =
        TopicIds.of(topics.kafka(), AccessTopology.changelogs(topics.kafka()));
    Map<String, String> ids = new TreeMap<>();
    ids.put(DESIRED, topics.id(Topic.DESIRED));
    ids.put(TRAIL, topics.id(Topic.ACCESS));
    for (String store : TaskStores.NAMES) {
      String changelog = AccessTopology.changelog(topics.kafka(), store);
      String id = changelogs.get(changelog);
      if (id == null) {
        // A broker may not have heard of a new topic yet. The task starts again.
        throw new UnknownTopicOrPartitionException("Topic " + changelog + " does not exist.");
      }
      ids.put(store, id);
    }
    return ids;
  }

  @Override
  public long committedOffset(int partition) {
    try (Offsets offsets = new Offsets(topics.kafka())) {
      return offsets.applied().getOrDefault(partition(Topic.EVENTS, partition), 0L);
    }
  }

  @Override
  public boolean hasTrail(int partition) {
    try (Offsets offsets = new Offsets(topics.kafka())) {
      return offsets.end(partition(Topic.ACCESS, partition)) > 0;
    }
  }

  @Override
  public CompletableFuture<Collection<TrailRecord>> trailEnds(int partition) {
    return CompletableFuture.supplyAsync(
        () -> readTrailEnds(partition(Topic.ACCESS, partition)),
        work -> new ThreadFactoryBuilder().setDaemon(true).build().newThread(work).start());
  }

  private Collection<TrailRecord> readTrailEnds(TopicPartition trail) {
    Map<String, TrailRecord> ends = new HashMap<>();
    try (Offsets offsets = new Offsets(topics.kafka());
        TopicReader reader = new TopicReader(topics.kafka())) {
      reader.read(
          trail,
          0,
          offsets.end(trail),
          record ->
              Codec.TRAIL
                  .tryDecode(record.value())
                  .ifPresent(last -> ends.put(last.getCluster(), last)));
    }
    return ends.values();
  }

  private TopicPartition partition(Topic topic, int partition) {
    return new TopicPartition(topics.name(topic), partition);
  }
}
