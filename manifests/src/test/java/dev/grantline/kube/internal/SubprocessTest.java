package dev.grantline.kube.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class SubprocessTest {
  private static final Duration AMPLE = Duration.ofSeconds(60);

  @Test
  void aProgramGetsNoInputAndItsTwoOutputsStayApart() throws Exception {
    try (var run = new Subprocess(shell("cat; echo out; echo err >&2; exit 3"), AMPLE, 100)) {
      assertThat(run.exitStatus()).isEqualTo(3);
      assertThat(new String(run.output(), UTF_8)).isEqualTo("out\n");
      assertThat(run.errors()).isEqualTo("err\n");
    }
  }

  @Test
  void endlessOutputIsCutAtTheLimit() throws Exception {
    try (var run = new Subprocess(shell("exec yes"), AMPLE, 100)) {
      assertThat(run.output()).hasSize(100);
    }
  }

  @Test
  void manyErrorsDoNotHoldTheProgramUp() throws Exception {
    try (var run = new Subprocess(shell("head -c 3000000 /dev/zero >&2"), AMPLE, 100)) {
      assertThat(run.exitStatus()).isZero();
      assertThat(run.errors().length()).isEqualTo(1 << 20);
    }
  }

  @Test
  void aProgramThatTakesTooLongIsKilled() throws Exception {
    Process process = shell("exec sleep 600");
    try (var run = new Subprocess(process, Duration.ofMillis(50), 100)) {
      assertThatThrownBy(run::exitStatus).isInstanceOf(TimeoutException.class);
    }
    assertThat(process.waitFor(AMPLE.toSeconds(), TimeUnit.SECONDS)).isTrue();
  }

  private static Process shell(String script) throws IOException {
    return new ProcessBuilder("sh", "-c", script).start();
  }
}
