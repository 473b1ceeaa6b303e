package dev.grantline.audit.api;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopbackOnlyGuardTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, localhost",
    "127.0.0.1, LOCALHOST:9464",
    "127.0.0.6, 127.0.0.1:80",
    "[0:0:0:0:0:0:0:1], [::1]:9464"
  })
  void thisMachineIsAnswered(String address, String host) {
    assertThatCode(() -> LoopbackOnlyGuard.require(address, address, host))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.2, localhost, only on loopback",
    "127.0.0.6, 192.0.2.2, localhost, only on loopback",
    "127.0.0.1, 127.0.0.1, , Host header",
    "127.0.0.1, 127.0.0.1, localhost.example, Host header",
    "127.0.0.1, 127.0.0.1, 127.0.0.1.example:9464, Host header",
    "127.0.0.1, 127.0.0.1, 0.0.0.0, Host header"
  })
  void nobodyElseIs(String remote, String local, String host, String reason) {
    assertThatThrownBy(() -> LoopbackOnlyGuard.require(remote, local, host))
        .hasMessageContaining(reason);
  }
}
