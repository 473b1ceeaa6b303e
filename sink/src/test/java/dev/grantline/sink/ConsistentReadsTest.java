package dev.grantline.sink;

import static dev.grantline.sink.SampleObjects.grant;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.kube.Api;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.GrantFrom;
import dev.grantline.schemas.avro.GrantTo;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Permission;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are in milliseconds, on a clock that moves only when a test or a slow list moves it. */
class ConsistentReadsTest {
  private static final ObjectId TARGET = Kind.TARGET.id("hub", "east");
  private static final ObjectId PROFILE = Kind.PROFILE.id("a", "all");

  private static ScriptedServer server;

  private final AtomicLong millis = new AtomicLong();
  private final ConsistentReads reads =
      new ConsistentReads(server.api, () -> MILLISECONDS.toNanos(millis.get()));
  private int verdicts;

  @BeforeAll
  static void start(@TempDir Path directory) throws IOException {
    server = new ScriptedServer(directory);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void aTargetExists() {
    server.objects.clear();
    server.errors.clear();
    server.lists.clear();
    server.duringList = () -> {};
    server.put(TARGET, "");
  }

  @Test
  void oneListServesEveryObjectOfItsKindAndNamespace() {
    assertThat(since(0).object(TARGET)).isNotNull();
    assertThat(since(0).object(Kind.TARGET.id("hub", "west"))).isNull();
    assertThat(since(0).object(Kind.TARGET.id("other", "east"))).isNull();

    assertThat(server.lists)
        .containsExactly(Api.path(Kind.TARGET, "hub"), Api.path(Kind.TARGET, "other"));
  }

  @Test
  void aListDoesNotServeAWriteThatWasNeededWhileItWasBeingRead() {
    server.duringList = () -> millis.addAndGet(100);
    assertThat(since(0).object(TARGET)).isNotNull();
    server.objects.clear();

    assertThat(since(0).object(TARGET)).isNotNull();
    assertThat(since(50).object(TARGET)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"0, 2000", "100, 2100", "1000, 11000"})
  void aListLastsTwoSecondsOrTenTimesAsLongAsItTook(long took, long validUntil) {
    server.duringList = () -> millis.addAndGet(took);
    assertThat(since(0).object(TARGET)).isNotNull();
    server.objects.clear();

    millis.set(validUntil);
    reads.sweep();
    assertThat(since(0).object(TARGET)).isNotNull();
    millis.incrementAndGet();
    assertThat(since(0).object(TARGET)).isNull();
  }

  @Test
  void aVerdictExpiresWithTheOldestListBehindIt() {
    assertThat(since(0).object(TARGET)).isNotNull();
    millis.set(1000);
    assertThat(verdictNumber(0)).isEqualTo(1);

    millis.set(2000);
    assertThat(verdictNumber(0)).isEqualTo(1);
    millis.set(2001);
    assertThat(verdictNumber(0)).isEqualTo(2);
  }

  @Test
  void aVerdictDoesNotServeAWriteThatWasNeededAfterOneOfItsListsBegan() {
    assertThat(since(0).object(TARGET)).isNotNull();
    millis.set(1000);

    assertThat(verdictNumber(0)).isEqualTo(1);
    assertThat(verdictNumber(500)).isEqualTo(2);
  }

  @Test
  void aVerdictServesItsCallerThoughAQuickListExpiredDuringASlowOne() {
    assertThat(since(0).object(TARGET)).isNotNull();
    server.duringList = () -> millis.addAndGet(5000);

    assertThat(verdictNumber(0)).isEqualTo(1);
  }

  @Test
  void grantsCoverOnlyThePermissionsThatTheyName() {
    server.put(Kind.REFERENCE_GRANT.id("hub", "open"), grant(Kind.PROFILE, "a", Kind.TARGET));

    assertThat(since(0).covers(toTargets("hub", "a"))).isTrue();
    assertThat(since(0).covers(toTargets("hub", "b"))).isFalse();
    assertThat(server.lists).hasSize(1);
  }

  @Test
  void aNameThatNoNamespaceCanHaveIsNotListed() {
    assertThat(since(0).object(Kind.TARGET.id("Not A Namespace", "east"))).isNull();
    assertThat(since(0).covers(toTargets("Not A Namespace", "a"))).isFalse();

    assertThat(server.lists).isEmpty();
  }

  @Test
  void onlyTheKindsThatASinkDoesNotNeedMayBeForbidden() {
    server.errors.put(Kind.REGISTRY, 403);
    server.errors.put(Kind.TARGET, 403);

    assertThat(since(0).mayList(Kind.REGISTRY, "hub")).isFalse();
    assertThatThrownBy(() -> since(0).mayList(Kind.TARGET, "hub")).hasMessageContaining("403");
  }

  @Test
  void aFailedListIsNotRemembered() {
    server.errors.put(Kind.TARGET, 500);
    assertThatThrownBy(() -> since(0).object(TARGET)).hasMessageContaining("500");
    server.errors.clear();

    assertThat(since(0).object(TARGET)).isNotNull();
  }

  private ConsistentReads.LiveView since(long neededAt) {
    return reads.since(MILLISECONDS.toNanos(neededAt));
  }

  /** Asks for a verdict that reads the Target and then the Profile. Verdicts are numbered. */
  private Object verdictNumber(long neededAt) {
    Function<ConsistentReads.LiveView, Map<String, Object>> judge =
        live -> {
          assertThat(live.object(TARGET)).isNotNull();
          assertThat(live.object(PROFILE)).isNull();
          assertThat(++verdicts).as("verdicts").isLessThan(5);
          return Map.of("number", verdicts);
        };
    return reads.verdict("subject", MILLISECONDS.toNanos(neededAt), judge).get("number");
  }

  private static Permission toTargets(String owner, String from) {
    return new Permission(
        new GrantFrom(Kind.GROUP, "Profile", from), new GrantTo(Kind.GROUP, "Target"), owner);
  }
}
