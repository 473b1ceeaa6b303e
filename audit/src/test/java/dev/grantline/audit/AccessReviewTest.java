package dev.grantline.audit;

import static dev.grantline.rules.fixtures.SolarObjects.grant;
import static dev.grantline.rules.fixtures.SolarObjects.release;
import static dev.grantline.rules.fixtures.SolarObjects.target;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.MoreFiles;
import dev.grantline.audit.internal.review.AccessReview;
import dev.grantline.audit.internal.review.ReviewFolder;
import dev.grantline.audit.query.BlindSpot;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.PermissionChangeItem;
import dev.grantline.rules.fixtures.ChainedLog;
import dev.grantline.rules.fixtures.ObjectDraft;
import dev.grantline.rules.fixtures.SolarObjects;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.Names;
import dev.grantline.signing.internal.KeyFiles;
import dev.grantline.signing.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Signature;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The log's nth record is at second n. The period under review is from second 9 until 13. */
class AccessReviewTest {
  private static final String SCRIPT = "=<script>alert(1)</script>";
  private static final ObjectDraft VERSIONS =
      grant("catalog/versions", Kind.RELEASE, "red", Kind.COMPONENT_VERSION);
  private static final ObjectDraft BACKDOOR =
      grant("catalog/backdoor", Kind.RELEASE, "blue", Kind.COMPONENT_VERSION);

  private final ChainedLog log = new ChainedLog("hub");
  private ExportFixture exports;

  @BeforeEach
  void write(@TempDir Path directory) {
    exports = new ExportFixture(directory);
    log.snapshot(
        VERSIONS,
        release("red/app", "catalog/v1"),
        grant("catalog/idle", Kind.RELEASE, "idle", Kind.COMPONENT_VERSION),
        grant(
                "secret/shared",
                List.of(
                    SolarObjects.from(Kind.TARGET, "catalog"),
                    SolarObjects.from(Kind.TARGET, "secret-too")),
                List.of(SolarObjects.to(Kind.REGISTRY)))
            .label(Names.TEMPLATE, "hidden-template")
            .label(Names.TENANT, "hidden-tenant"),
        target("secret-too/hidden", "secret/hidden-registry"),
        release("hidden/app", "hidden-catalog/v1"));
    log.put(BACKDOOR);
    log.delete(BACKDOOR);
    log.put(release("red/new", "catalog/" + SCRIPT), release("blue/app", "catalog/v1"));
  }

  @Test
  void itHasTheStartTheChangesAndTheEndOfOneNamespace() {
    AccessReview review = review();

    assertThat(review.accessAtStart()).map(access -> access.from().name()).containsExactly("app");
    assertThat(review.accessAtEnd())
        .map(access -> access.from().name())
        .containsExactly("app", "new");
    assertThat(review.permissionChanges())
        .map(item -> item.change() + " " + item.grant())
        .containsExactly("Opened backdoor", "Closed backdoor");
    assertThat(review.accessChanges())
        .map(HistoryItem::change)
        .containsExactly("Granted", "Denied");
    assertThat(review.unused())
        .flatMap(AccessReview.UnusedPermission::grants)
        .containsExactlyInAnyOrder("idle", "shared");
    assertThat(review.refused()).map(refused -> refused.from().namespace()).containsExactly("blue");
    assertThat(review.heads())
        .map(AccessReview.ChainHead::hash)
        .containsExactly(Hashes.hex(log.last().logged().hash()));
  }

  @Test
  void itsFilesNameNothingElseAndKeepNamesAsText() throws IOException {
    Map<String, String> files = written(null, "review");

    assertThat(files.values())
        .noneMatch(text -> text.contains("hidden") || text.contains("secret-too"));
    assertThat(files.get("report.html"))
        .contains("=&lt;script&gt;", "not signed")
        .doesNotContain("<script");
    assertThat(
            Json.MAPPER.readTree(files.get("report.json")).at("/accessAtEnd/1/to/name").asString())
        .isEqualTo(SCRIPT);
    assertThat(files.get("SHA256SUMS").lines())
        .containsExactlyElementsOf(
            files.keySet().stream()
                .filter(name -> !name.equals("SHA256SUMS"))
                .map(name -> Hashes.hex(Hashes.of(files.get(name).getBytes(UTF_8))) + "  " + name)
                .toList());
  }

  @Test
  void itStaysTheSameByteForByteWhileTheLogGrows() throws Exception {
    KeyFiles key = KeyFiles.in(exports.directory());
    log.put(release("red/later", "catalog/v1"));
    Map<String, String> first = written(key.signing(), "first");
    log.delete(VERSIONS);
    log.snapshot(BACKDOOR);
    log.beginFirst(List.of(Kind.GRANT_TEMPLATE));
    log.end();

    assertThat(written(key.signing(), "second"))
        .isEqualTo(first)
        .isEqualTo(written(key.signing(), "first"));
    Signature jdk = Signature.getInstance("Ed25519");
    jdk.initVerify(key.pair().getPublic());
    jdk.update(first.get("SHA256SUMS").getBytes(UTF_8));
    assertThat(jdk.verify(Files.readAllBytes(exports.directory().resolve("first/SHA256SUMS.sig"))))
        .isTrue();
  }

  @Test
  void whatALaterSnapshotFoundIsListedWithItsGapAndItsHead() {
    log.beginDiff(Kind.ESSENTIAL);
    log.delete(VERSIONS);
    log.end();

    AccessReview review = review("catalog", 14);

    assertThat(review.gaps()).map(BlindSpot::from).containsExactly(second(12));
    assertThat(Iterables.getLast(review.permissionChanges()))
        .returns(second(12), PermissionChangeItem::notBefore)
        .returns(second(15), PermissionChangeItem::time);
    assertThat(review.accessAtEnd())
        .hasSize(2)
        .allMatch(access -> second(12).equals(access.untilNotBefore()));
    assertThat(review.heads()).map(AccessReview.ChainHead::sequence).containsExactly(15L);
  }

  @Test
  void anotherReviewIsNeverOverwrittenAndATypoIsNoEmptyReview() throws IOException {
    Map<String, String> first = written(null, "review");
    Path folder = exports.directory().resolve("review");

    assertThatThrownBy(() -> ReviewFolder.write(review("red", 13), null, folder))
        .hasMessageContaining("left as it is");
    assertThat(read(folder)).isEqualTo(first);
    assertThatThrownBy(() -> review("catalgo", 13))
        .hasMessageContaining("never seen the namespace");
  }

  private AccessReview review() {
    return review("catalog", 13);
  }

  private AccessReview review(String namespace, int until) {
    return exports.ask(
        log,
        all ->
            AccessReview.of(all.sql(), List.of(), namespace, second(9), second(until), log.time()));
  }

  private Map<String, String> written(SigningKey key, String name) throws IOException {
    Path folder = exports.directory().resolve(name);
    ReviewFolder.write(review(), key, folder);
    return read(folder);
  }

  private static Map<String, String> read(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    for (Path file : MoreFiles.listFiles(folder)) {
      files.put(file.getFileName().toString(), new String(Files.readAllBytes(file), UTF_8));
    }
    return files;
  }

  private static Instant second(int n) {
    return ChainedLog.START.plusSeconds(n);
  }
}
