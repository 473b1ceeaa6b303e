package dev.grantline.audit.evidence;

import static java.util.Comparator.comparing;

import com.google.common.base.Throwables;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.Names;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.Hash;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.kafka.Offsets;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.signing.internal.ExportSignatures;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.LatestSignatures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes the log, its heads, actors and signatures to a file, as a backup or as evidence. */
public final class Export {
  private record Copied(Collection<Head> heads, List<HeadSignature> signatures) {}

  private Export() {}

  /**
   * Returns the heads of what was written. An existing file is replaced only by a log that carries
   * on from it, so that a scheduled export of an emptied Kafka cannot destroy the backup.
   *
   * @param clusters empty for all
   */
  public static Collection<Head> write(
      Topics topics, List<String> clusters, Path file, Instant now) {
    Path partial = partial(file);
    Path signed = partial(file);
    try {
      try {
        Set<Hash> onlyInOldFile = new HashSet<>();
        if (Files.exists(file) && Files.size(file) > 0) {
          noteContent(file, onlyInOldFile);
        }
        Copied copied = copy(topics, clusters, partial, now, onlyInOldFile::remove);
        if (!onlyInOldFile.isEmpty()) {
          throw new Problem(
              "%s holds records that this log lacks, so it was left as it is. Export to another file."
                  .formatted(file));
        }
        if (!copied.signatures().isEmpty()) {
          ExportSignatures.copyWith(copied.signatures(), partial, signed);
        }
        Files.move(
            copied.signatures().isEmpty() ? partial : signed, file, StandardCopyOption.ATOMIC_MOVE);
        return copied.heads();
      } finally {
        Files.deleteIfExists(partial);
        Files.deleteIfExists(signed);
      }
    } catch (IOException | UncheckedIOException e) {
      throw new Problem(
          "Cannot write %s (%s). Check the directory and its free space."
              .formatted(file, Throwables.getRootCause(e).getClass().getSimpleName()),
          e);
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private static Path partial(Path file) {
    return file.resolveSibling("." + file.getFileName() + "." + UUID.randomUUID() + ".partial");
  }

  /** Collects a file's hashes. A head's covers its whole chain, but each actor needs its own. */
  private static void noteContent(Path file, Set<Hash> hashes) {
    try {
      ExportFile.read(file, (key, value) -> {}, actor -> hashes.add(Hashes.of(actor)))
          .values()
          .forEach(head -> hashes.add(head.getHash()));
    } catch (Problem e) {
      throw new Problem(
          "%s exists and is not a whole export, so it was left as it is. Export to another file."
              .formatted(file),
          e);
    }
  }

  private static Copied copy(
      Topics topics, List<String> clusters, Path file, Instant now, Consumer<Hash> seen)
      throws IOException {
    try (ExportFile.Writer writer = new ExportFile.Writer(file);
        Offsets offsets = new Offsets(topics.kafka());
        LiveEvidence log = new LiveEvidence(topics, offsets)) {
      SortedMap<String, Head> heads = log.heads();
      LatestSignatures signatures = log.signatures();
      Map<String, Logged> tails = new HashMap<>();
      Predicate<String> chosen = cluster -> clusters.isEmpty() || clusters.contains(cluster);
      BinaryOperator<Logged> later =
          BinaryOperator.maxBy(comparing(logged -> logged.event().getSequence()));
      Consumer<ConsumerRecord<String, byte[]>> copy =
          record -> {
            Logged logged = Logged.from(record.key(), record.value()).orElse(null);
            if (logged != null && chosen.test(logged.event().getCluster())) {
              writer.add(record.key(), record.value());
              seen.accept(logged.hash());
              tails.merge(logged.event().getCluster(), logged, later);
              HeadSignature.in(record.headers()).forEach(signatures::add);
            }
          };
      offsets
          .ends(topics.allPartitions(Topic.EVENTS))
          .forEach((partition, end) -> log.records(partition, end).forEachRemaining(copy));
      log.actors(
          actor -> {
            if (chosen.test(actor.getCluster())) {
              writer.add(actor);
              seen.accept(Hashes.of(actor));
            }
          });
      tails.forEach(
          (cluster, tail) -> heads.compute(cluster, (same, head) -> headReaching(tail, head)));
      Names.requireKnownClusters(clusters, heads.keySet());
      heads.keySet().removeIf(chosen.negate());
      // Heartbeats are not signed, so a signed cluster's head is up to a minute older than Kafka's.
      heads.replaceAll(
          (cluster, head) -> signatures.at(head).map(HeadSignature::head).orElse(head));
      writer.finish(heads.values(), now);
      return new Copied(
          heads.values(),
          heads.keySet().stream().flatMap(cluster -> signatures.of(cluster).stream()).toList());
    }
  }

  /** Moves a head up to the last exported record. One beyond that stays, as evidence of a loss. */
  private static Head headReaching(Logged tail, @Nullable Head head) {
    Event last = tail.event();
    if (head == null) {
      return new Head(
          last.getCluster(),
          last.getSequence(),
          tail.hash(),
          last.getTime(),
          0L,
          null,
          false,
          0,
          List.of());
    }
    return head.getSequence() >= last.getSequence()
        ? head
        : Head.newBuilder(head)
            .setSequence(last.getSequence())
            .setHash(tail.hash())
            .setTime(last.getTime())
            .build();
  }
}
