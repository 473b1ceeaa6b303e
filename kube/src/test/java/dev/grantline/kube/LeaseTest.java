package dev.grantline.kube;

import static dev.grantline.kube.Lease.Status.HELD;
import static dev.grantline.kube.Lease.Status.RIVAL_ALIVE;
import static dev.grantline.kube.Lease.Status.RIVAL_UNPROVEN;
import static dev.grantline.kube.LoopbackServer.answer;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Two replicas compete for a Lease on a server that checks resourceVersions. */
class LeaseTest {
  private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/ops/leases";

  private long seconds;
  private final Lease first = new Lease("ops", "hub", "first", () -> SECONDS.toNanos(seconds));
  private final Lease second = new Lease("ops", "hub", "second", () -> SECONDS.toNanos(seconds));

  private volatile ObjectNode stored = Api.JSON.createObjectNode();
  private volatile boolean rivalWritesAfterRead;
  private volatile int errorStatus;
  private final AtomicInteger reads = new AtomicInteger();
  private LoopbackServer server;
  private Api api;

  @BeforeEach
  void start() throws IOException {
    server = new LoopbackServer();
    server.serve(this::handle);
    api = server.connect();
  }

  @AfterEach
  void stop() {
    api.close();
    server.close();
  }

  @Test
  void theFirstToAskCreatesTheLeaseAndARenewalIsNoTransition() throws InterruptedException {
    assertThat(first.tryAcquire(api)).isEqualTo(HELD);
    assertThat(first.tryAcquire(api)).isEqualTo(HELD);

    assertThat(version()).isEqualTo(2);
    assertThat(holder()).isEqualTo("first");
    assertThat(stored.at("/spec/leaseTransitions").intValue()).isZero();
    assertThat(stored.at("/spec/leaseDurationSeconds").intValue()).isEqualTo(20);
  }

  @Test
  void aRenewalReadsTheLeaseOnlyIfSomebodyHasChangedIt() throws InterruptedException {
    first.tryAcquire(api);
    assertThat(first.tryAcquire(api)).isEqualTo(HELD);
    assertThat(reads).hasValue(1);

    store(stored);

    assertThat(first.tryAcquire(api)).isEqualTo(HELD);
    assertThat(reads).hasValue(2);
  }

  @Test
  void aRivalCountsAsAliveOnlyForAWhileAfterItIsSeenToRenew() throws InterruptedException {
    first.tryAcquire(api);
    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);

    first.tryAcquire(api);
    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_ALIVE);

    seconds = 15;
    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2000-01-01T00:00:00.000000Z", "2999-01-01T00:00:00.000000Z"})
  void aLeaseExpiresWhenItIsSeenUnchangedForItsDurationWhateverTheHoldersClockSays(String renewTime)
      throws InterruptedException {
    first.tryAcquire(api);
    stored.withObjectProperty("spec").put("renewTime", renewTime);

    seconds = 100;
    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);
    seconds = 119;
    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);
    seconds = 120;
    assertThat(second.tryAcquire(api)).isEqualTo(HELD);

    assertThat(stored.at("/spec/leaseTransitions").intValue()).isOne();
    assertThat(first.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);
  }

  @Test
  void aRenewalStartsTheWaitAgain() throws InterruptedException {
    first.tryAcquire(api);
    second.tryAcquire(api);

    seconds = 25;
    first.tryAcquire(api);

    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_ALIVE);
  }

  @Test
  void onlyTheHolderCanReleaseAndThenNobodyWaits() throws InterruptedException {
    first.tryAcquire(api);
    second.release(api);
    assertThat(holder()).isEqualTo("first");

    first.release(api);
    assertThat(second.tryAcquire(api)).isEqualTo(HELD);
  }

  @Test
  void aReplicaThatLosesTheRaceToWriteDoesNotHoldTheLease() throws InterruptedException {
    first.tryAcquire(api);
    first.release(api);
    rivalWritesAfterRead = true;

    assertThat(second.tryAcquire(api)).isEqualTo(RIVAL_UNPROVEN);
  }

  @Test
  void aLeaseThatCannotBeReadIsNotTakenForAbsent() {
    errorStatus = 403;

    assertThatThrownBy(() -> first.tryAcquire(api)).hasMessageContaining("answered 403 to GET");
  }

  private void handle(HttpExchange call) throws IOException {
    call.getResponseHeaders().add("Connection", "close");
    String method = call.getRequestMethod();
    if (!call.getRequestURI().getPath().equals(method.equals("POST") ? LEASES : LEASES + "/hub")) {
      answer(call, 400, "{}");
    } else if (errorStatus != 0) {
      answer(call, errorStatus, "{}");
    } else if (method.equals("GET")) {
      reads.incrementAndGet();
      String read = stored.toString();
      if (rivalWritesAfterRead) {
        store(stored);
      }
      answer(call, stored.isEmpty() ? 404 : 200, read);
    } else {
      ObjectNode sent = (ObjectNode) Api.JSON.readTree(call.getRequestBody().readAllBytes());
      boolean current = sent.at("/metadata/resourceVersion").asInt(0) == version();
      if (current) {
        store(sent);
      }
      answer(call, current ? 200 : 409, sent.toString());
    }
  }

  private void store(ObjectNode lease) {
    lease.withObjectProperty("metadata").put("resourceVersion", String.valueOf(version() + 1));
    stored = lease;
  }

  private int version() {
    return stored.at("/metadata/resourceVersion").asInt(0);
  }

  private String holder() {
    return stored.at("/spec/holderIdentity").stringValue("");
  }
}
