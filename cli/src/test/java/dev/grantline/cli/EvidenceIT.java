package dev.grantline.cli;

import static dev.grantline.cli.harness.SolarObjects.grant;
import static dev.grantline.cli.harness.SolarObjects.release;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.grantline.cli.harness.AuditEvents;
import dev.grantline.cli.harness.CommandResult;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.ObjectDraft;
import dev.grantline.cli.harness.TestCluster;
import dev.grantline.cli.harness.ThreeTenants;
import dev.grantline.cli.harness.TopicContents;
import dev.grantline.cli.local.ExternalPrograms;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.ExportFile;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Logged;
import dev.grantline.schemas.avro.Event;
import dev.grantline.schemas.avro.ObjectGone;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Signed logs and reports, with keys from openssl and checked with the tools that an auditor has.
 */
@EndToEnd
class EvidenceIT {
  private static final ObjectDraft GRANT =
      grant("catalog", "versions", Kind.COMPONENT_VERSION, "provider", Kind.RELEASE);
  private static final ObjectDraft RELEASE =
      release("provider", "app", Kind.COMPONENT_VERSION.id("catalog", "v1"));

  private record KeyPair(Path key, String trusted, Path publicKey) {}

  private Installation grantline;

  @BeforeEach
  void install(Installation installation) {
    grantline = installation;
  }

  @Test
  @NeedsKubernetes
  void aBridgeSignsChangesAndActorsAtOnceAndNeverWhatWasForgedWhileItWasStopped(TestCluster hub)
      throws Exception {
    KeyPair old = newKey();
    KeyPair next = newKey();
    ThreeTenants rollout = ThreeTenants.in(hub);
    GrantlineProcess run = grantline.run(hub, "--signing-key=" + old.key());
    rollout.awaitResolved(hub);
    hub.delete(rollout.versionGrant());
    hub.await(rollout.release(), "ComponentVersionResolved", "NotGranted");
    recordActor("alice");

    assertThat(verify(old).json().at("/items/0/signed/actors").asInt()).isOne();
    assertThat(verify(next).status()).isOne();
    run.kill();
    run = grantline.run(hub, "--signing-key=" + next.key());
    assertThat(verify(old, next).json().at("/items/0/signed/keys")).hasSize(2);

    run.stop();
    recordActor("eve");
    long forged = forgeDeletionOf(rollout.release());
    assertThat(verify(old, next).out())
        .contains(
            "Records %1$d to %1$d are not signed".formatted(forged),
            "Actors that are not signed: 1");
    run.restart().awaitReady();
    CommandResult later = verify(old, next);
    assertThat(later.status()).isOne();
    assertThat(later.out())
        .contains("Records %1$d to %1$d are not signed".formatted(forged))
        .doesNotContain("Actors that");
  }

  @Test
  void signaturesOutliveAnExportAndARestoreAndAnAlteredExportIsNeverUsed() throws Exception {
    KeyPair key = newKey();
    ingest("2024-03-04T08:00Z", null, RELEASE);
    recordActor("alice");
    ingest("2024-03-05T08:00Z", key, RELEASE, GRANT);
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();
    Path altered = withoutRecord(2, export);

    CommandResult ofFile =
        grantline.command("audit", "verify", "--from", export, "--key", key.trusted());
    assertThat(ofFile.succeeded()).contains("records 4 to 6, actors: 1");
    assertThat(ofFile.err()).contains("Records 1 to 3 of hub are from before these signatures");
    assertThat(grantline.command("audit", "changes", "--from", altered).error())
        .contains("Record 2 is missing", "--verify-since");
    assertThat(
            grantline
                .command("audit", "changes", "--from", altered, "--verify-since=2024-03-06")
                .status())
        .isZero();

    grantline.set("GRANTLINE_TOPIC_PREFIX", "restored-" + UUID.randomUUID());
    assertThat(grantline.command("restore", altered).error()).contains("Record 2 is missing");
    assertThat(grantline.command("audit", "verify").error())
        .as("nothing was written")
        .contains("has no topic");
    grantline.command("restore", export).succeeded();
    Path again = grantline.path("again.avro");
    grantline.command("audit", "export", again).succeeded();
    assertThat(
            grantline
                .command("audit", "verify", "--from", again, "--key", key.trusted())
                .succeeded())
        .isEqualTo(ofFile.out());
    grantline
        .command("cluster", "retire", TestCluster.NAME, "--signing-key", key.key())
        .succeeded();
    assertThat(verify(key).json().at("/items/0/signed/to").asInt()).isEqualTo(7);
  }

  @Test
  void aReportPassesTheChecksThatItsPageGivesAndIsTheSameInAnyZone() throws Exception {
    KeyPair key = newKey();
    ingest("2024-03-04T08:00Z", key, RELEASE, GRANT);
    ingest("2024-03-05T08:00Z", key, RELEASE);
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();
    Path folder = grantline.path("Q1 review");
    for (String zone : List.of("UTC", "Asia/Tokyo")) {
      grantline
          .command(
              "audit",
              "report",
              "-n=catalog",
              "--since=2024-03-01T00:00Z",
              "--zone",
              zone,
              "--from",
              export,
              "--signing-key",
              key.key(),
              folder)
          .succeeded();
    }
    String page = Files.readString(folder.resolve("report.html"));
    List<String> checks =
        Pattern.compile("<pre>((?:sha256sum|openssl).*)</pre>")
            .matcher(page)
            .results()
            .map(found -> found.group(1).replace("PUBLIC_KEY.pem", key.publicKey().toString()))
            .toList();

    assertThat(page).contains("between <time>2024-03-04 08:00:00.000</time> and <time>2024-03-05");
    assertThat(checks).hasSize(2).allMatch(check -> passes(check, folder));
    Files.writeString(
        folder.resolve("SHA256SUMS"),
        Files.readString(folder.resolve("SHA256SUMS")).replace("gaps", "unused"));
    assertThat(checks).noneMatch(check -> passes(check, folder));
  }

  @Test
  void unusedPrintsNarrowedGrantsOnlyOnceTheGapsAreAccepted() {
    ingest("2024-03-04T08:00Z", null, GRANT);
    Path export = grantline.path("log.avro");
    grantline.command("audit", "export", export).succeeded();

    assertThat(grantline.command("audit", "unused", "--from", export).succeeded())
        .contains("NotWatched");
    assertThat(grantline.command("audit", "unused", "--from", export, "-o=yaml").succeeded())
        .isEmpty();
    assertThat(
            grantline
                .command("audit", "unused", "--from", export, "-o=yaml", "--ignore-gaps=99999d")
                .succeeded())
        .contains("can be deleted", "name: versions", "from: []");
  }

  private KeyPair newKey() {
    Path key = grantline.path("key.pem");
    Path publicKey = grantline.path("public.pem");
    assertThat(passes("openssl genpkey -algorithm ed25519 -out " + key, key.getParent())).isTrue();
    assertThat(passes("openssl pkey -pubout -in " + key + " -out " + publicKey, key.getParent()))
        .isTrue();
    return new KeyPair(key, TestCluster.NAME + "=" + publicKey, publicKey);
  }

  private static boolean passes(String command, Path directory) {
    List<String> words = Splitter.on(' ').splitToList(command);
    ExternalPrograms.require(words.get(0));
    try {
      return new ProcessBuilder(words)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private CommandResult verify(KeyPair... keys) {
    return grantline.command(
        Stream.concat(
                Stream.of("audit", "verify", "-o=json"),
                Stream.of(keys).map(key -> "--key=" + key.trusted()))
            .toArray());
  }

  private void ingest(String asOf, KeyPair key, ObjectDraft... objects) {
    Path dump =
        grantline.file("dump.json", Stream.of(objects).map(ObjectDraft::json).toList().toString());
    grantline
        .command(
            Stream.concat(
                    Stream.of(
                        "ingest",
                        "--cluster=hub",
                        "--allow-missing=ReferenceGrant",
                        "--as-of=" + asOf,
                        dump),
                    Stream.ofNullable(key).map(with -> "--signing-key=" + with.key()))
                .toArray())
        .succeeded();
  }

  private void recordActor(String user) {
    grantline
        .command(
            "audit",
            "actors",
            "--cluster=hub",
            grantline.file("audit.log", AuditEvents.batch(user)))
        .succeeded();
  }

  /** Extends the chain as anyone with a bridge's Kafka rights could. Returns the new sequence. */
  private long forgeDeletionOf(ObjectId object) {
    TopicContents records = grantline.records();
    Logged last = Iterables.getLast(records.read(Topic.EVENTS, TestCluster.NAME, Logged::decode));
    Event event =
        new Event(
            TestCluster.NAME,
            last.event().getSequence() + 1,
            last.event().getTime(),
            last.hash(),
            new ObjectGone(object));
    records.append(Topic.EVENTS, 0, Keys.of(event), Codec.EVENT.encode(event));
    return event.getSequence();
  }

  private Path withoutRecord(long sequence, Path export) throws IOException {
    Path copy = grantline.path("altered.avro");
    try (ExportFile.Writer writer = new ExportFile.Writer(copy)) {
      var heads =
          ExportFile.read(
              export,
              (key, value) -> {
                if (Codec.EVENT.decode(value).getSequence() != sequence) {
                  writer.add(key, value);
                }
              });
      writer.finish(heads.values(), Instant.EPOCH);
    }
    return copy;
  }
}
