package dev.grantline.audit.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.Json;
import dev.grantline.schemas.Hashes;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Head;
import dev.grantline.schemas.avro.KindCoverage;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.Source;
import dev.grantline.schemas.kafka.internal.TopologyProgress;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class ClusterStatusTest {
  private static final Instant NOW = Instant.ofEpochSecond(100);
  private static final Head HEAD =
      new Head(
          "hub",
          5L,
          Hashes.NONE,
          NOW,
          0L,
          new Source("uid"),
          false,
          1,
          List.of(new KindCoverage(Kind.REFERENCE_GRANT.qualifiedName(), NOW, false)));
  private static final List<ObjectId> UNREADABLE =
      Stream.concat(
              IntStream.range(0, 30).mapToObj(n -> Kind.RELEASE.id("a", "r" + n)),
              Stream.of(Kind.RELEASE.id("b", "app"), Kind.ROLE_BINDING.id("b", "admins")))
          .toList();

  @Test
  void aClusterIsInSyncOnlyWhileTheTopologySaysThatItKnowsIt() {
    assertThat(status(progress(true)).state()).isEqualTo("InSync");
    assertThat(status(progress(false)).state()).isEqualTo("Unknown");
    assertThat(status(null).state()).isEqualTo("Lagging");
  }

  @Test
  void aTenantSeesItsOwnUnreadableObjectsHoweverManyOthersThereAre() {
    ClusterStatus whole = status(progress(true));

    assertThat(whole.unreadable().total()).isEqualTo(32);
    assertThat(whole.unreadable().names()).startsWith("Release a/r0");
    assertThat(whole.inPart(0, "b"::equals).unreadable().names()).containsExactly("Release b/app");
  }

  @Test
  void theJsonNamesOnlyAFewAndAnOlderServersIsReadToo() {
    ObjectNode json = Json.MAPPER.valueToTree(status(progress(true)));

    assertThat(json.path("unreadable").propertyNames()).containsExactly("total", "names");
    assertThat(Json.MAPPER.treeToValue(json, ClusterStatus.class).unreadable().names()).hasSize(20);
    json.remove("unreadable");
    assertThat(Json.MAPPER.treeToValue(json, ClusterStatus.class).unreadable().total()).isZero();
  }

  private static TopologyProgress progress(boolean known) {
    return new TopologyProgress(5, NOW, 0, known, false, 0);
  }

  private static ClusterStatus status(TopologyProgress progress) {
    return ClusterStatus.of(HEAD, progress, null, UnreadableObjects.of(UNREADABLE), NOW);
  }
}
