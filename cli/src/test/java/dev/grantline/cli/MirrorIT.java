package dev.grantline.cli;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.grantline.audit.api.internal.SelfSignedCertificate;
import dev.grantline.cli.harness.EndToEnd;
import dev.grantline.cli.harness.GrantlineProcess;
import dev.grantline.cli.harness.Installation;
import dev.grantline.cli.harness.MissingPrograms;
import dev.grantline.cli.harness.StandInRegistry;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.TopicReader;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@EndToEnd
class MirrorIT {
  /** Debian's packages are for this one. */
  private static final String PYTHON = "/usr/bin/python3";

  private static final ObjectDraft GRANT =
      SolarObjects.grant("catalog/versions", Kind.RELEASE, "provider", Kind.COMPONENT_VERSION);

  private Installation grantline;
  private Topics topics;
  private List<ChainedLog> clusters;

  @BeforeEach
  void install(Installation installation) {
    grantline = installation.set("GRANTLINE_PARTITIONS", "2");
    topics = TopicSetup.ensure(grantline.kafka(), 2, null);
    // One cluster in each partition.
    clusters = IntStream.range(0, 2).mapToObj(this::clusterIn).toList();
    clusters.forEach(
        log -> log.snapshot(GRANT, SolarObjects.release("provider/app", "catalog/v1")));
  }

  @Test
  void confluentsClientReadsEveryRecordOnceThroughAnOutageAndAKill() throws Exception {
    requireConfluentsClient();
    SelfSignedCertificate credential = SelfSignedCertificate.of("EC");
    Path authority = grantline.file("ca.pem", credential.certificate());
    String basic = "Basic " + Base64.getEncoder().encodeToString("team:hunter2".getBytes(UTF_8));
    try (StandInRegistry registry = new StandInRegistry(credential, basic)) {
      registry.setDown(true);
      Path credentials = grantline.file("credentials", "team:mistyped");
      GrantlineProcess topology =
          grantline
              .start(
                  "topology",
                  "--schema-registry=" + registry.url() + "/",
                  "--schema-registry-ca=" + authority,
                  "--schema-registry-credentials=" + credentials)
              .awaitLog("answered 500")
              .awaitReady();
      eventually(() -> assertThat(trail()).hasSize(4));
      assertThat(topology.metric("grantline_mirror_up")).isZero();

      registry.setDown(false);
      topology.awaitLog("Check --schema-registry-credentials");
      Files.writeString(credentials, "\uFEFFteam:hunter2\r\n");
      eventually(() -> assertThat(mirrored()).hasSize(4));
      assertThat(topology.log()).doesNotContain("hunter2", "mistyped");

      topology.kill();
      dieWithinATransaction();
      clusters.forEach(log -> log.delete(GRANT));
      topology.restart();
      eventually(() -> assertThat(mirrored()).hasSizeGreaterThanOrEqualTo(10));

      List<JsonNode> decoded = decode(registry.url().replace("://", "://team:hunter2@"), authority);
      assertThat(decoded)
          .map(record -> record.path("id").asString())
          .isEqualTo(trail().stream().map(TrailRecord::getId).toList());
      assertThat(decoded.get(3).at("/body/change").asString()).isEqualTo("REVOKED");
      assertThat(decoded.get(4).at("/body/affected/Release").asInt()).isOne();
      assertThat(registry.versions())
          .map(StandInRegistry.Version::subject)
          .containsExactly(subject());
    }
  }

  @Test
  @Tag("slow")
  void aSchemaThatOthersRegisterIsWaitedForAndUsed() throws Exception {
    try (StandInRegistry registry = new StandInRegistry()) {
      registry.register(subject(), "\"string\"");
      GrantlineProcess schema = grantline.start("topics", "--schema");
      grantline
          .start(
              "topology", "--schema-registry=" + registry.url(), "--schema-registry-register=false")
          .awaitLog("lacks the schema of " + subject());

      String bare =
          SchemaNormalization.toParsingForm(
              new Schema.Parser().parse(schema.awaitExit().succeeded()));
      int id = registry.register(subject(), bare).id();

      eventually(() -> assertThat(mirrored()).hasSize(4));
      assertThat(mirrored()).map(value -> ByteBuffer.wrap(value).getInt(1)).containsOnly(id);
      assertThat(registry.versions()).hasSize(2);
    }
  }

  private ChainedLog clusterIn(int partition) {
    String name =
        IntStream.range(0, 100)
            .mapToObj(number -> "edge-" + number)
            .filter(cluster -> topics.partitionOfKey(Keys.of(cluster)) == partition)
            .findFirst()
            .orElseThrow();
    return new ChainedLog(
        name,
        entry -> grantline.records().append(Topic.EVENTS, partition, entry.key(), entry.value()));
  }

  /** Leaves more behind than the first look back covers, and claims to be far ahead. */
  private void dieWithinATransaction() {
    var producer = topics.kafka().mirrorProducer(0);
    producer.initTransactions();
    producer.beginTransaction();
    for (int i = 0; i < 100; i++) {
      var record = new ProducerRecord<>(topics.kafka().mirrorTopic(), 0, "lost", new byte[1]);
      record.headers().add("grantline-source", (topics.id(Topic.ACCESS) + "/999").getBytes(UTF_8));
      var unused = producer.send(record);
    }
    producer.flush();
    producer.close(Duration.ZERO);
  }

  private String subject() {
    return topics.kafka().prefix() + ".access-mirror-value";
  }

  private List<TrailRecord> trail() {
    return grantline.records().raw(Topic.ACCESS).stream()
        .map(record -> Codec.TRAIL.decode(record.value()))
        .toList();
  }

  private List<byte[]> mirrored() {
    List<byte[]> values = new ArrayList<>();
    try (TopicReader reader = new TopicReader(topics.kafka())) {
      reader.readAll(
          IntStream.range(0, 2)
              .mapToObj(partition -> new TopicPartition(topics.kafka().mirrorTopic(), partition))
              .toList(),
          record -> values.add(record.value()));
    }
    return values;
  }

  private List<JsonNode> decode(String registry, Path authority) throws Exception {
    Path out = grantline.path("decoded");
    Path err = grantline.path("complaints");
    int status =
        new ProcessBuilder(
                PYTHON,
                "src/test/resources/read_mirror.py",
                topics.kafka().servers(),
                topics.kafka().mirrorTopic(),
                registry,
                authority.toString())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    assertThat(status).as(Files.readString(err)).isZero();
    return Files.readAllLines(out).stream().map(JsonMapper.shared()::readTree).toList();
  }

  private static void requireConfluentsClient() throws Exception {
    boolean present =
        Files.isExecutable(Path.of(PYTHON))
            && new ProcessBuilder(PYTHON, "-c", "import confluent_kafka.avro").start().waitFor()
                == 0;
    if (!present) {
      abort(
          MissingPrograms.announce(
              "this test needs python3-confluent-kafka, python3-avro and python3-requests"));
    }
  }
}
