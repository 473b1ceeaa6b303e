package dev.grantline.audit.evidence;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.grantline.audit.ExportFixture;
import dev.grantline.audit.model.ExportModel;
import dev.grantline.audit.model.Model;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import dev.grantline.schemas.avro.Head;
import dev.grantline.signing.internal.ActorChain;
import dev.grantline.signing.internal.ExportSignatures;
import dev.grantline.signing.internal.HeadSignature;
import dev.grantline.signing.internal.KeyFiles;
import dev.grantline.signing.internal.LatestSignatures;
import dev.grantline.signing.internal.VerifyingKey;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignedExportTest {
  private static final Verifier.Scope ALL = new Verifier.Scope(List.of(), Instant.MIN, List.of());
  private static final ObjectDraft GRANT =
      grant("catalog/releases", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);

  private final ChainedLog log = new ChainedLog("hub");
  private final List<ActorRecord> actors = new ArrayList<>(List.of(actor("alice"), actor("bob")));
  private final List<HeadSignature> signatures = new ArrayList<>();
  private ExportFixture exports;
  private KeyFiles key;
  private KeyFiles next;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    key = KeyFiles.in(directory);
    next = KeyFiles.in(directory);
    log.snapshot(release("provider/app", "catalog/v1"), GRANT);
  }

  @Test
  void theRightKeyPassesAndSaysHowFarItReaches() throws IOException {
    sign(key, 1);

    Verification result = verify(export(), key);

    assertThat(result.passed()).isTrue();
    assertThat(result.items().get(0).signed())
        .isEqualTo(
            new Verification.Signed(
                1, 4, log.time(), 2, List.of(key.verifying().fingerprint()), true));
    assertThat(verify(export()).notes())
        .anyMatch(note -> note.contains("anyone could have signed it"));
  }

  @Test
  void aWrongKeyAndAMissingSignatureAreFindings() throws IOException {
    assertThat(findings(exports.of(log), key)).containsExactly("No signature is by the key given.");
    sign(key, 1);
    assertThat(findings(export(), next))
        .singleElement()
        .asString()
        .contains(key.verifying().fingerprint());
    assertThat(
            Verifier.ofExports(
                    List.of(export()), ALL, ImmutableSetMultimap.of("edge", key.verifying()))
                .passed())
        .as("a whole cluster was left out")
        .isFalse();
  }

  @Test
  void aForgedTailStaysAFindingAfterTheBridgeHasCarriedOnFromIt() throws IOException {
    sign(key, 1);
    log.delete(GRANT);
    assertThat(findings(export(), key))
        .singleElement()
        .asString()
        .startsWith("Records 5 to 5 are not signed");

    log.put(GRANT);
    sign(key, 6);

    String finding = Iterables.getOnlyElement(findings(export(), key));
    assertThat(finding).startsWith("Records 5 to 5 are not signed");
    Instant past = Instant.parse(finding.substring(finding.lastIndexOf(' ') + 1));
    assertThat(
            Verifier.ofExports(
                    List.of(export()), new Verifier.Scope(List.of(), past, List.of()), keys(key))
                .passed())
        .isTrue();
  }

  @Test
  void aForgedTailWithLowerNumbersIsAFindingWhateverTheSince() throws IOException {
    log.delete(GRANT);
    sign(key, 1);
    List<ChainedLog.Entry> entries = new ArrayList<>(log.entries());
    Instant later = log.time().plusSeconds(1);
    entries.add(
        ExportFixture.altered(entries.get(0), event -> event.setSequence(9).setTime(later)));
    entries.add(ExportFixture.altered(entries.get(0), event -> event.setTime(later.plusMillis(1))));
    Path forged = signed(exports.of(entries, log.last(), actors.toArray(ActorRecord[]::new)));
    Verifier.Scope past = new Verifier.Scope(List.of(), later.plusSeconds(1), List.of());

    assertThat(Verifier.ofExports(List.of(forged), past, keys(key)).items().get(0).findings())
        .singleElement()
        .asString()
        .startsWith("The log goes on after record 5");
  }

  @Test
  void anotherFileCannotAddToACluster() throws IOException {
    sign(key, 1);
    ChainedLog edge = new ChainedLog("edge");
    edge.snapshot(GRANT);
    List<ChainedLog.Entry> entries = new ArrayList<>(edge.entries());
    entries.addAll(log.entries());
    Path other = exports.of(entries, edge.last());

    assertThat(Verifier.ofExports(List.of(export(), other), ALL, keys(key)).findings())
        .containsExactly(other + " holds records of hub, whose log is in another file.");
  }

  @Test
  void onlyASignatureOnALaterRecordMovesTheEndOfItsStretch() {
    LatestSignatures latest = new LatestSignatures();
    sign(key, 1);
    log.delete(GRANT);
    sign(key, 1);

    assertThat(Stream.of(0, 0, 1, 0, 1).map(at -> latest.add(signatures.get(at))))
        .containsExactly(true, false, true, false, false);
  }

  @Test
  void aLogIsSignedFromNowOnAndItsKeyIsRotated() throws IOException {
    log.delete(GRANT);
    sign(key, 5);
    log.put(GRANT);
    sign(next, 6);

    Verification both = verify(export(), key, next);
    assertThat(both.passed()).isTrue();
    assertThat(both.notes())
        .anyMatch(note -> note.startsWith("Records 1 to 4 of hub are from before"));
    assertThat(verify(export(), next).items().get(0).signed().from()).isEqualTo(6);
    assertThat(findings(export(), key))
        .singleElement()
        .asString()
        .startsWith("Records 6 to 6 are not signed");
  }

  @Test
  void anActorThatIsAddedRemovedOrMovedIsAFinding() throws IOException {
    sign(key, 1);
    for (String users : List.of("alice bob eve", "alice", "bob alice", "eve alice bob")) {
      actors.clear();
      Splitter.on(' ').split(users).forEach(user -> actors.add(actor(user)));
      assertThat(findings(export(), key)).as(users).anyMatch(finding -> finding.contains("ctors"));
    }
  }

  /** The forger works the checksum out again, so only the signature stands in the way. */
  @Test
  void changingAnyFieldOfAnyEntryIsNoticed() throws IOException {
    sign(key, 1);
    Path unsigned = unsigned();
    int fields = 0;
    for (Path forged = withFieldChanged(unsigned, 0);
        forged != null;
        forged = withFieldChanged(unsigned, ++fields)) {
      assertThat(verify(signed(forged), key).passed())
          .as("field %d", fields)
          .isEqualTo(isTimeOfExport(unsigned, forged));
    }
    assertThat(fields).isGreaterThan(70);
  }

  @Test
  void changingAnyByteOfARecordOrASignatureIsNoticed() throws IOException {
    sign(key, 1);
    ChainedLog.Entry last = log.last();
    for (int at = 0; at < last.value().length; at++) {
      List<ChainedLog.Entry> entries = new ArrayList<>(log.entries());
      entries.set(3, new ChainedLog.Entry(last.key(), flipped(last.value(), at)));
      Path forged = exports.of(entries, last, actors.toArray(ActorRecord[]::new));
      assertThat(verify(signed(forged), key).passed()).as("byte %d of the record", at).isFalse();
    }
    byte[] stored = signatures.get(0).stored();
    for (int at = 0; at < stored.length; at++) {
      assertThat(HeadSignature.parse(flipped(stored, at)).filter(HeadSignature::isGenuine))
          .as("byte %d", at)
          .isEmpty();
    }
  }

  @Test
  void theChecksumNoticesWhatNobodySigns() throws IOException {
    sign(key, 1);
    int fields = 0;
    while (withFieldChanged(export(), fields + 1) != null) {
      fields++;
    }
    Path redated = withFieldChanged(export(), fields);

    assertThat(isTimeOfExport(export(), redated)).isTrue();
    assertThat(verify(redated, key).findings())
        .singleElement()
        .asString()
        .contains("its checksum differs");
  }

  @Test
  void aQueryRejectsAFileThatFailsAndCachesNothingOfIt() throws IOException {
    sign(key, 1);
    actors.set(0, actor("eve"));
    List<Path> files = List.of(export());

    for (int attempt = 0; attempt < 2; attempt++) {
      try (Model model = new ExportModel(files, exports.cache(), Instant.MIN)) {
        assertThatThrownBy(() -> model.catchUp(Instant.EPOCH, (done, total) -> {}))
            .hasMessageContainingAll(
                "fails `grantline audit verify`", "actors are not the 2", "--verify-since");
      }
    }
  }

  private void sign(KeyFiles with, long ownFrom) {
    ActorChain chain = new ActorChain();
    actors.forEach(chain::add);
    Instant ownSince =
        ownFrom == 1
            ? Instant.EPOCH
            : log.entries().get((int) ownFrom - 2).logged().event().getTime();
    Head head = ExportFile.heads(List.of(unsigned())).get("hub");
    signatures.add(HeadSignature.sign(with.signing(), head, ownFrom, ownSince, chain));
  }

  private Path unsigned() {
    return exports.of(log.entries(), log.last(), actors.toArray(ActorRecord[]::new));
  }

  private Path export() throws IOException {
    return signed(unsigned());
  }

  private Path signed(Path unsigned) throws IOException {
    Path signed = Files.createTempFile(exports.directory(), "signed", ".avro");
    ExportSignatures.copyWith(signatures, unsigned, signed);
    return signed;
  }

  private static Verification verify(Path export, KeyFiles... keys) {
    return Verifier.ofExports(List.of(export), ALL, keys(keys));
  }

  private static SetMultimap<String, VerifyingKey> keys(KeyFiles... keys) {
    return ImmutableSetMultimap.<String, VerifyingKey>builder()
        .putAll("hub", Stream.of(keys).map(KeyFiles::verifying).toList())
        .build();
  }

  private static List<String> findings(Path export, KeyFiles... keys) {
    return verify(export, keys).items().get(0).findings();
  }

  private static ActorRecord actor(String user) {
    return new ActorRecord(
        "hub",
        "1",
        ChainedLog.START,
        ChainedLog.START,
        "delete",
        user,
        List.of("admins"),
        null,
        Effect.DELETED,
        "catalog",
        "releases",
        "uid",
        true,
        "7",
        1L);
  }

  private static boolean isTimeOfExport(Path original, Path forged) throws IOException {
    return !Iterables.getLast(entriesOf(original)).equals(Iterables.getLast(entriesOf(forged)));
  }

  private static List<GenericRecord> entriesOf(Path export) throws IOException {
    try (var reader =
        new DataFileReader<GenericRecord>(export.toFile(), new GenericDatumReader<>())) {
      return Lists.newArrayList(reader.iterator());
    }
  }

  /** A copy in which the nth plain value of the file is another. Null if it has fewer values. */
  private Path withFieldChanged(Path export, int field) throws IOException {
    Path copy = Files.createTempFile(exports.directory(), "forged", ".avro");
    AtomicInteger left = new AtomicInteger(field);
    try (var reader =
            new DataFileReader<GenericRecord>(export.toFile(), new GenericDatumReader<>());
        var writer = new DataFileWriter<Object>(new GenericDatumWriter<>())) {
      reader.getMetaKeys().stream()
          .filter(name -> name.startsWith("grantline."))
          .forEach(name -> writer.setMeta(name, reader.getMeta(name)));
      writer.create(reader.getSchema(), copy.toFile());
      for (GenericRecord entry : reader) {
        writer.append(change(entry, left));
      }
    }
    return left.get() < 0 ? copy : null;
  }

  private static Object change(Object value, AtomicInteger left) {
    if (value instanceof GenericRecord record) {
      record
          .getSchema()
          .getFields()
          .forEach(field -> record.put(field.pos(), change(record.get(field.pos()), left)));
      return record;
    }
    if (value instanceof List<?> items) {
      return items.stream().map(item -> change(item, left)).toList();
    }
    return left.getAndDecrement() == 0 ? another(value) : value;
  }

  private static Object another(Object value) {
    if (value instanceof Long number) {
      return number + 1;
    } else if (value instanceof Integer number) {
      return number + 1;
    } else if (value instanceof Boolean flag) {
      return !flag;
    } else if (value instanceof GenericFixed hash) {
      return new GenericData.Fixed(hash.getSchema(), flipped(hash.bytes(), 0));
    } else if (value instanceof GenericEnumSymbol<?> symbol) {
      return new GenericData.EnumSymbol(symbol.getSchema(), Effect.CREATED.name());
    } else if (value instanceof ByteBuffer bytes) {
      byte[] content = new byte[bytes.remaining()];
      bytes.get(content);
      return ByteBuffer.wrap(flipped(content, content.length - 1));
    }
    return value + "x";
  }

  private static byte[] flipped(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at] = (byte) (copy[at] ^ 2);
    return copy;
  }
}
