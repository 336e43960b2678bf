package io.refinery.service.gate;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoopbackTest {
  @ParameterizedTest
  @CsvSource({
    "localhost:8080, , true",
    "127.0.0.1:8080, http://127.0.0.1:8080, true",
    "[::1]:8080, http://[::1]:8080, true",
    "localhost:8080, http://localhost:3000, false",
    "localhost:8080, null, false",
    "localhost.example:8080, http://localhost.example:8080, false",
    "127.0.0.1.example, , false",
    ", , false"
  })
  void admitsOnlyItsOwnPagesAndPlainClients(String host, String origin, boolean admitted) {
    assertThat(Loopback.objection(host, origin) == null).isEqualTo(admitted);
  }

  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, true",
    "::1, true",
    "localhost, true",
    "0.0.0.0, false",
    "::, false",
    "127.0.0.256, false"
  })
  void listensOnlyOnLoopback(String address, boolean allowed) {
    assertThat(Loopback.isAddress(address)).isEqualTo(allowed);
  }
}
