package dev.grantline.schemas.kafka.internal;

import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/**
 * Notes on the topology's committed offsets which topic its trail went into. Without that, a trail
 * that was made anew would look complete until the topology noticed.
 */
public final class TrailIdMetadata {
  private static final String PREFIX = "trail=";

  private TrailIdMetadata() {}

  /** The id replaces the stream time that Streams keeps there, which the topology does not use. */
  public static OffsetAndMetadata at(long offset, Topics topics) {
    return new OffsetAndMetadata(offset, PREFIX + topics.id(Topic.ACCESS));
  }

  /** An offset that an earlier release committed has no stamp, and fits any trail. */
  public static boolean fits(OffsetAndMetadata committed, Topics topics) {
    String stamp = committed.metadata();
    return !stamp.startsWith(PREFIX) || stamp.equals(PREFIX + topics.id(Topic.ACCESS));
  }
}
