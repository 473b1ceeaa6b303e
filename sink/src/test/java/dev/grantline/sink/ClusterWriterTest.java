package dev.grantline.sink;

import static dev.grantline.sink.SampleObjects.observed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.grantline.kube.ApiFailure;
import dev.grantline.kube.Discovery;
import dev.grantline.kube.internal.FieldAllowList;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.Condition;
import dev.grantline.schemas.avro.DesiredGenerated;
import dev.grantline.schemas.avro.GrantSpec;
import dev.grantline.schemas.avro.ObjectId;
import dev.grantline.schemas.avro.ObjectState;
import dev.grantline.schemas.avro.RemovalReason;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterWriterTest {
  private static final ObjectId BINDING = Kind.RELEASE_BINDING.id("a", "x");
  private static final Condition REFUSED = new Condition("TargetResolved", false, "NotGranted", "");
  private static final String DEEP =
      "{\"type\":\"Theirs\",\"deep\":" + "[".repeat(10_000) + "]".repeat(10_000) + "}";

  private final WriteThrottle throttle = new WriteThrottle(64, () -> 0);
  private ScriptedServer server;
  private ClusterWriter writer;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException, InterruptedException {
    server = new ScriptedServer(directory);
    WriteConfirmation confirmation =
        new WriteConfirmation(new ConsistentReads(server.api, () -> 0));
    writer = new ClusterWriter(server.api, Discovery.of(server.api), confirmation, throttle);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void everyChangeCarriesTheResourceVersionThatItWasDecidedOn() throws InterruptedException {
    ObservedObject binding = observed(BINDING, "");
    ObjectState grant = observed(Kind.REFERENCE_GRANT.id("a", "g"), "").state();
    GrantSpec spec = new GrantSpec(List.of(), List.of(), "", Map.of());

    writer.send(refusal(binding));
    writer.send(new ApiWrite.SetRelease(binding.state(), "next"));
    writer.send(
        new ApiWrite.Generate(new DesiredGenerated(grant.getId(), Map.of(), spec, null), grant));
    writer.send(new ApiWrite.Delete(binding.state(), RemovalReason.DUPLICATE));

    assertThat(server.writes)
        .hasSize(4)
        .allMatch(body -> body.contains("\"resourceVersion\":\"7\""));
    assertThat(server.writes.get(3)).startsWith("DELETE {\"preconditions\":{\"uid\":\"x\"");
  }

  @Test
  void aWriteIsConfirmedFirst() {
    ApiWrite delete = new ApiWrite.Delete(observed(BINDING, "").state(), RemovalReason.DUPLICATE);

    assertThatThrownBy(() -> writer.confirm(delete, 0, false))
        .isInstanceOf(WriteConfirmation.Contradicted.class);
  }

  @Test
  void othersDeepConditionsAreNotHeldButReadAfreshAndCarriedBack() throws InterruptedException {
    ObservedObject binding = storeWithConditions("{\"type\":\"TargetResolved\"}," + DEEP);
    assertThat(binding.status().toString()).doesNotContain("Theirs");

    writer.send(refusal(binding));

    assertThat(server.writes)
        .singleElement()
        .asString()
        .contains("\"resourceVersion\":\"7\"")
        .containsOnlyOnce("TargetResolved")
        .containsSubsequence("NotGranted", DEEP);
  }

  @Test
  void othersLargeConditionsAreNotHeld() {
    ObservedObject binding =
        storeWithConditions("{\"type\":\"Theirs\",\"message\":\"" + "x".repeat(5000) + "\"}");

    assertThat(binding.partial()).isTrue();
    assertThat(binding.status().toString()).hasSizeLessThan(100);
  }

  @Test
  void uninstallingKeepsOthersDeepConditions() throws InterruptedException {
    storeWithConditions(DEEP + ",{\"type\":\"TargetResolved\"}");
    OwnConditions own = new OwnConditions(server.api);

    own.remove(own.find(), removed -> server.objects.remove(removed.object()));

    assertThat(server.writes).singleElement().asString().endsWith("[" + DEEP + "]}}");
  }

  @Test
  void onlyABusyServerSlowsOtherWrites() {
    for (int status : List.of(413, 422, 500, 429)) {
      server.errors.put(Kind.RELEASE_BINDING, status);

      assertThatThrownBy(() -> writer.send(refusal(observed(BINDING, ""))))
          .isInstanceOf(ApiFailure.class);
      assertThat(throttle.admits(7)).isEqualTo(status != 429);
    }
  }

  private ObservedObject storeWithConditions(String conditions) {
    String json =
        SampleObjects.object(BINDING, "status: {conditions: ['HERE']}")
            .toString()
            .replace("\"HERE\"", conditions);
    server.objects.put(BINDING, json);
    return ObservedObject.of(
        Kind.RELEASE_BINDING, FieldAllowList.withStatus(Kind.RELEASE_BINDING).read(json));
  }

  private static ApiWrite refusal(ObservedObject object) {
    return WritePlanner.decide(
        SampleObjects.status(object.state(), REFUSED, null), object, Instant.EPOCH);
  }
}
