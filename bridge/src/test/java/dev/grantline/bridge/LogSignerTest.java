package dev.grantline.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.Source;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.KeyFiles;
import dev.grantline.signing.internal.SigningKey;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogSignerTest {
  private static final int ALL = Integer.MAX_VALUE;

  private final MemoryLog log = new MemoryLog();
  private SigningKey key;
  private int second;
  @TempDir private Path directory;

  @BeforeEach
  void makeKey() {
    key = KeyFiles.in(directory).signing();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, ALL})
  void theLastLogRecordOfEachTransactionAndNoOtherIsSigned(int slice) {
    snapshot(key, slice);

    List<Long> signed = new ArrayList<>();
    for (List<ProducerRecord<String, byte[]>> transaction : log.transactions) {
      var records =
          transaction.stream().filter(record -> record.topic().endsWith(".events")).toList();
      for (var record : records) {
        List<HeadSignature> signatures = HeadSignature.in(record.headers());
        assertThat(signatures)
            .hasSize(record.equals(Iterables.getLast(records)) ? 1 : 0)
            .allMatch(HeadSignature::isGenuine)
            .allMatch(one -> one.head().getHash().equals(Hashes.of(record.value())));
        signatures.forEach(one -> signed.add(one.head().getSequence()));
      }
    }
    assertThat(signed).endsWith(log.head().getSequence());
    assertThat(log.lastSignature().head()).isEqualTo(log.head());
  }

  @Test
  void aRestartCarriesOnTheStretchThatTheKeyWrote() {
    snapshot(key, ALL);
    snapshot(key, ALL);

    assertThat(log.lastSignature().signed().getOwnFrom()).isOne();
  }

  @Test
  void recordsThatAnotherWroteAreNeverClaimed() {
    snapshot(key, ALL);
    for (SigningKey other : Arrays.asList(null, KeyFiles.in(directory).signing())) {
      snapshot(other, ALL);
      long found = log.head().getSequence();
      snapshot(key, ALL);

      assertThat(log.lastSignature().signed().getOwnFrom()).isEqualTo(found + 1);
    }
  }

  @Test
  void aNewStretchIsDatedByItsOwnRecordsAndKeepsTheLastSignatureInTheLog() {
    snapshot(key, ALL);
    byte[] last = log.lastSignature().stored();

    snapshot(KeyFiles.in(directory).signing(), ALL);

    assertThat(log.lastSignature().signed().getOwnSince()).isEqualTo(Instant.ofEpochSecond(2));
    assertThat(Iterables.concat(log.transactions))
        .filteredOn(record -> record.topic().endsWith(".events"))
        .flatMap(record -> HeadSignature.in(record.headers()))
        .filteredOn(signature -> Arrays.equals(signature.stored(), last))
        .as("on the record that it names, and again on the new signer's")
        .hasSize(2);
  }

  /** Otherwise the new signature would take the place of the one that shows the change. */
  @Test
  void actorsThatWereChangedMeanwhileStartANewStretch() {
    log.actors.add(deletionBy("mallory"));
    snapshot(key, ALL);
    long found = log.head().getSequence();
    log.actors = new ActorChain();
    log.actors.add(deletionBy("alice"));
    snapshot(key, ALL);

    assertThat(log.lastSignature().signed().getOwnFrom()).isEqualTo(found + 1);
  }

  private static ActorRecord deletionBy(String user) {
    return new ActorRecord(
        MemoryLog.CLUSTER,
        "1",
        Instant.EPOCH,
        Instant.EPOCH,
        "delete",
        user,
        List.of(),
        null,
        Effect.DELETED,
        "catalog",
        "versions",
        "",
        false,
        "",
        0L);
  }

  private void snapshot(SigningKey with, int slice) {
    log.key = with;
    try (Listing listing = new Listing()) {
      for (int n = 0; n < 5; n++) {
        listing.add(
            new ObjectState(
                Kind.TARGET.id("team", "n" + n),
                "uid",
                1L,
                "1",
                null,
                Map.of(),
                null,
                false,
                List.of(),
                null));
      }
      log.writer(slice, ALL)
          .snapshot(new Source("uid"), Kind.ESSENTIAL, listing, Instant.ofEpochSecond(++second));
    }
  }
}
