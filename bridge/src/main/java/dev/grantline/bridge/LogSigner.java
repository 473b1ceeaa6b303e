package dev.grantline.bridge;

import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.ActorTopic;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.Subscription;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.SigningKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Signs the heads of one cluster's log, and with them the actors that anyone has recorded for it.
 *
 * <p>A writer carries on from wherever the log ends, which may be a record that somebody forged
 * while it was stopped. So each signature says from where on the records are the signer's own, and
 * that stretch goes on across a restart only if the log still ends at the signer's last signature.
 */
final class LogSigner implements AutoCloseable {
  private final Topics topics;
  private final String cluster;
  private final SigningKey key;
  private final ActorChain actors;
  private final long ownFrom;
  private final long actorsReadTo;
  private long actorsSigned;
  private Instant ownSince = Instant.EPOCH;
  private long sequenceSigned;

  /** The last signature of the stretch before. Only it may cover that stretch's last actors. */
  private @Nullable HeadSignature inherited;

  private @Nullable Subscription newActors;

  /**
   * @param last the signature on the last committed head, if that has one
   * @param actorsReadTo the offset in the actors topic at which the chain ends
   */
  LogSigner(
      Topics topics,
      SigningKey key,
      Head head,
      @Nullable HeadSignature last,
      ActorChain actors,
      long actorsReadTo) {
    this.topics = topics;
    this.cluster = head.getCluster();
    this.key = key;
    this.actors = actors;
    this.actorsReadTo = actorsReadTo;
    if (last != null
        && last.key().equals(key.verifyingKey())
        && last.head().getHash().equals(head.getHash())
        && last.covers(actors)
        && last.isGenuine()) {
      this.ownFrom = last.signed().getOwnFrom();
      this.ownSince = last.signed().getOwnSince();
    } else {
      this.ownFrom = head.getSequence() + 1;
      this.inherited = last != null && last.isGenuine() ? last : null;
    }
    this.sequenceSigned = head.getSequence();
  }

  /** Reads the cluster's actors so far. */
  static LogSigner open(Topics topics, SigningKey key, Head head, @Nullable HeadSignature last) {
    String cluster = head.getCluster();
    ActorChain actors = new ActorChain();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      long end =
          reader.read(
              topics.partition(Topic.ACTORS, cluster), 0, record -> chain(record, cluster, actors));
      return new LogSigner(topics, key, head, last, actors, end);
    }
  }

  /**
   * Signs a transaction. The log keeps its copy for ever, and the head's copy is replaced by ones
   * that also cover later actors and a later time.
   *
   * @param ofLastRecord null if the transaction has no log record
   */
  void sign(Head head, Headers ofHead, @Nullable Headers ofLastRecord) {
    if (sequenceSigned < ownFrom) {
      ownSince = head.getTime();
    }
    sequenceSigned = head.getSequence();
    actorsSigned = actors.size();
    HeadSignature signature = HeadSignature.sign(key, head, ownFrom, ownSince, actors);
    signature.addTo(ofHead);
    if (ofLastRecord != null) {
      if (inherited != null) {
        inherited.addTo(ofLastRecord);
        inherited = null;
      }
      signature.addTo(ofLastRecord);
    }
  }

  /** Takes in the actors that have arrived, without waiting for more. */
  boolean hasUnsignedActors() throws InterruptedException {
    if (newActors == null) {
      newActors = new Subscription(topics, cluster, record -> true);
      newActors.start(Map.of(topics.partition(Topic.ACTORS, cluster), actorsReadTo));
    }
    newActors.poll(Duration.ZERO).forEach(record -> chain(record, cluster, actors));
    return actors.size() > actorsSigned;
  }

  private static void chain(
      ConsumerRecord<String, byte[]> record, String cluster, ActorChain actors) {
    ActorTopic.actorIn(record)
        .filter(actor -> actor.getCluster().equals(cluster))
        .ifPresent(actors::add);
  }

  @Override
  public void close() {
    if (newActors != null) {
      newActors.close();
    }
  }
}
