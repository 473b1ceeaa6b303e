package dev.grantline.bridge.actors;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.schemas.Codec;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.avro.Effect;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class AuditReaderTest {
  private static final JsonMapper RELAXED =
      JsonMapper.builder()
          .enable(
              JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_PROPERTY_NAMES)
          .build();
  private static final String DELETION =
      """
      {apiVersion: 'audit.k8s.io/v1', kind: 'Event', level: 'RequestResponse', auditID: 'a',
       stage: 'ResponseComplete', verb: 'delete', requestURI: '/versions',
       user: {username: 'alice', groups: ['admins'], extra: {claim: ['private']}},
       sourceIPs: ['private'], userAgent: 'private', annotations: {note: 'private'},
       objectRef: {apiGroup: 'solar.opendefense.cloud', resource: 'referencegrants',
                   namespace: 'catalog', name: 'versions'},
       responseStatus: {code: 200},
       requestReceivedTimestamp: '2026-03-01T00:00:00.000123Z',
       stageTimestamp: '2026-03-01T01:00:00.004+01:00'}""";

  @TempDir Path directory;

  @Test
  void keepsOnlyTheAllowList() {
    ActorRecord record =
        read("""
            verb: 'update', impersonatedUser: {username: 'bob', groups: ['team']},
            requestObject: {spec: {note: 'private'}},
            responseObject: {metadata: {name: 'versions', uid: 'u', resourceVersion: '7',
                                        generation: 2, annotations: {note: 'private'}}}""")
            .get(0);

    assertThat(new String(Codec.ACTOR.encode(record), ISO_8859_1)).doesNotContain("private");
    assertThat(record)
        .returns("bob", ActorRecord::getUser)
        .returns(List.of("team"), ActorRecord::getGroups)
        .returns("alice", ActorRecord::getImpersonatedBy)
        .returns("u", ActorRecord::getUid)
        .returns("7", ActorRecord::getResourceVersion)
        .returns(2L, ActorRecord::getGeneration)
        .returns(true, ActorRecord::getExact);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "verb: 'get'",
        "stage: 'RequestReceived'",
        "responseStatus: {code: 403}",
        "responseStatus: null",
        "objectRef: {resource: 'releases'}",
        "objectRef: {apiGroup: 'gateway.networking.k8s.io'}",
        "requestURI: '/versions?dryRun=All'",
        "requestObject: {dryRun: ['All']}",
        "verb: 'patch', requestObject: {spec: {}}, requestURI: '/versions?%=1&%64ryRun=All'",
        "verb: 'deletecollection', responseObject: {items: []}",
        "verb: 'create', objectRef: {name: ''}"
      })
  void recordsNothingForWhatChangedNoKnownGrant(String difference) {
    assertThat(read(difference)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DELETED          | true  | responseStatus: {details: {uid: 'u'}}
          DELETED          | false | responseStatus: {details: {uid: 'u'}}, level: 'Metadata'
          DELETED          | false | requestURI: '/versions?dryRun=All', requestObject: {}
          DELETED          | false | verb: 'deletecollection', requestURI: '/?labelSelector='
          PERHAPS_DELETED  | false | verb: 'deletecollection', requestURI: '/?labelSelector=a%3Db'
          CREATED          | false | verb: 'patch', responseStatus: {code: 201}
          SPEC_WRITTEN     | false | verb: 'patch'
          SPEC_WRITTEN     | false | verb: 'patch', requestObject: {kind: 'ReferenceGrant'}
          SPEC_WRITTEN     | false | verb: 'patch', requestObject: [{op: 'remove', path: '/spec/to/0'}]
          METADATA_WRITTEN | false | verb: 'patch', requestObject: [{op: 'remove', path: '/metadata/labels'}]
          METADATA_WRITTEN | false | verb: 'patch', requestObject: {metadata: {labels: null}}
          METADATA_WRITTEN | true  | verb: 'update', objectRef: {resourceVersion: '7'}, responseObject: {metadata: {uid: 'u', resourceVersion: '7'}}
          """)
  void tellsWhatARequestDidAndHowSurely(Effect effect, boolean exact, String difference) {
    assertThat(read(difference))
        .singleElement()
        .returns(effect, ActorRecord::getEffect)
        .returns(exact, ActorRecord::getExact);
  }

  @Test
  void aDeletecollectionIsOneRecordPerGrant() {
    assertThat(
            read(
                """
                verb: 'deletecollection', responseObject: {items: [
                  {metadata: {name: 'a', uid: '1'}}, {metadata: {name: 'b', uid: '2'}}]}"""))
        .map(record -> record.getName() + record.getUid())
        .containsExactly("a1", "b2");
  }

  @Test
  void aLogReadsTheSameHoweverItWasSaved() throws IOException {
    String lines = event("") + "\n" + event("auditID: 'b'") + "\n";
    List<ActorRecord> expected = log("audit.log", lines.getBytes(UTF_8)).records();
    String list =
        RELAXED
            .readTree(
                "{items: [%s, %s], kind: 'EventList', apiVersion: 'audit.k8s.io/v1'}"
                    .formatted(event(""), event("auditID: 'b'")))
            .toPrettyString();

    assertThat(expected).hasSize(2);
    assertThat(
            List.of(
                log("windows.log", ("\uFEFF" + lines.replace("\n", "\r\n\r\n")).getBytes(UTF_8)),
                log("powershell.log", lines.getBytes(UTF_16)),
                log("list.json", list.getBytes(UTF_8)),
                log("slurped.json", ("[" + lines.strip().replace('\n', ',') + "]").getBytes(UTF_8)),
                log("quoted.log", lines.replace(":200", ":\"200\"").getBytes(UTF_8)),
                log("rotated.log.gz", gzip(lines))))
        .allSatisfy(reader -> assertThat(reader.records()).isEqualTo(expected));
  }

  @Test
  void aLogThatIsBeingWrittenLosesOnlyItsLastEventWhereverThatIsCut() throws IOException {
    String line =
        event("requestObject: {dryRun: null, orphanDependents: false, note: 'a\\nb'}").toString();
    for (int length = 1; length < line.length(); length++) {
      AuditReader reader =
          log("live.log", (line + "\n" + line.substring(0, length)).getBytes(UTF_8));

      assertThat(reader.records()).hasSize(1);
      assertThat(reader.warnings()).singleElement().asString().contains("line 2");
    }
  }

  @Test
  void eventsAreTakenFromTheLogOfAPodOrANode() throws IOException {
    String event = event("").toString();
    String head = event.substring(0, 40);
    String tail = event.substring(40);
    String forged = "E0301 cannot decode " + event("auditID: 'forged'");
    String time = "2026-03-01T11:00:00.000000001Z ";
    List<List<String>> logs =
        List.of(
            List.of(forged, event, "{\"ts\":1,\"msg\":\"stopping\"}"),
            List.of(time + forged, time + event, time + "stopping"),
            List.of("[pod/api-0/api] " + time + forged, "[pod/api-0/api] " + event, "stopping"),
            List.of(
                time + "stdout P " + head,
                time + "stderr F " + forged,
                time + "stdout F " + tail,
                time + "stderr F stopping"),
            List.of(
                docker("stdout", head),
                docker("stderr", forged + "\n"),
                docker("stdout", tail + "\n"),
                docker("stderr", "stopping\n")));

    for (List<String> lines : logs) {
      AuditReader reader = log("pod.log", String.join("\n", lines).getBytes(UTF_8));

      assertThat(reader.records()).as(lines.get(0)).isEqualTo(read(""));
      assertThat(reader.otherLines()).isEqualTo(2);
      assertThat(reader.warnings()).isEmpty();
    }
  }

  private static String docker(String stream, String text) {
    return RELAXED.createObjectNode().put("log", text).put("stream", stream).toString();
  }

  @Test
  void anEventWithoutAUserIsCountedAndSpoilsNoOther() throws IOException {
    AuditReader reader = log("audit.log", (event("user: null") + "\n" + event("")).getBytes(UTF_8));

    assertThat(reader.records()).hasSize(1);
    assertThat(reader.warnings()).singleElement().asString().endsWith(": 1");
  }

  @Test
  void whatIsNoAuditLogIsRejectedByLineAndNotQuoted() throws IOException {
    byte[] whole = gzip(event("") + "\n" + event(""));

    assertThatThrownBy(() -> log("audit.log", "I0301 starting\nhunter2\n".getBytes(UTF_8)))
        .hasMessageContaining(
            "audit.log has no Event or EventList of audit.k8s.io/v1 (lines read: 2)")
        .hasMessageNotContaining("hunter2");
    String spliced = event("") + "\n{\"kind\":\"Ev" + event("") + "\n";
    assertThatThrownBy(() -> log("spliced.log", spliced.getBytes(UTF_8)))
        .hasMessageContaining("line 2");
    assertThatThrownBy(() -> log("dump.json", "{\"kind\": \"List\"}".getBytes(UTF_8)))
        .hasMessageContaining("no Event or EventList");
    assertThatThrownBy(() -> log("cut.gz", Arrays.copyOf(whole, whole.length - 12)))
        .hasMessageContaining("Cannot read");
    assertThatThrownBy(() -> new AuditReader("hub").readLog(directory))
        .hasMessageContaining("Cannot read");
  }

  private static JsonNode event(String difference) {
    return RELAXED.readerForUpdating(RELAXED.readTree(DELETION)).readValue("{" + difference + "}");
  }

  private static List<ActorRecord> read(String difference) {
    AuditReader reader = new AuditReader("hub");
    reader.readBatch(new ByteArrayInputStream(event(difference).toString().getBytes(UTF_8)));
    assertThat(reader.warnings()).isEmpty();
    return reader.records();
  }

  private AuditReader log(String name, byte[] content) throws IOException {
    AuditReader reader = new AuditReader("hub");
    reader.readLog(Files.write(directory.resolve(name), content));
    return reader;
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
