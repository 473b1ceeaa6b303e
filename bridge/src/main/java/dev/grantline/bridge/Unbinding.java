package dev.grantline.bridge;

import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.SigningKey;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Frees a cluster's name from its source, for {@code cluster rebind} or {@code retire}. */
public final class Unbinding {
  private Unbinding() {}

  /** Lets the next source take the name. Its first snapshot is full, and the log goes on. */
  public static Head rebind(Topics topics, String cluster, int rulesVersion, InstantSource clock) {
    return release(topics, cluster, rulesVersion, clock, false, null);
  }

  /** Ends every access and permission of a cluster that is gone, without an alert. */
  public static Head retire(Topics topics, String cluster, int rulesVersion, InstantSource clock) {
    return release(topics, cluster, rulesVersion, clock, true, null);
  }

  /** Either of the two. With a key, the record is signed. */
  public static Head release(
      Topics topics,
      String cluster,
      int rulesVersion,
      InstantSource clock,
      boolean retire,
      @Nullable SigningKey key) {
    Consumer<@Nullable Head> exists =
        head -> {
          if (head == null) {
            throw new Problem(
                "The log has no cluster \"%s\". `grantline status` lists those that it has."
                    .formatted(cluster));
          }
        };
    try {
      if (BridgeLiveness.awaitHeartbeat(topics, cluster)) {
        throw new Problem("The bridge of %s is alive. Stop it first.".formatted(cluster));
      }
      try (LogWriter log = LogWriter.open(topics, cluster, rulesVersion, key, exists)) {
        log.release(retire, clock.instant());
        return log.head();
      }
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }
}
