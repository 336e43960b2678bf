package io.refinery.service.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedHostsTest {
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
    assertThat(AllowedHosts.LOOPBACK.objection(host, origin) == null).isEqualTo(admitted);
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
    assertThat(AllowedHosts.isLoopback(address)).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "Refinery.example, https://refinery.example, true",
    "refinery.example, https://other.example, false",
    "other.example, , false",
    "profiles.data.svc:8082, , true",
    "notdata.svc, , false",
    "192.0.2.7:8080, , true",
    "192.0.2.7.example, , false"
  })
  void answersToListedNamesAndAddressesOnceGuarded(String host, String origin, boolean admitted) {
    AllowedHosts hosts =
        AllowedHosts.from(Map.of("token", "set", "hosts", "refinery.example:443, *.data.svc")::get);
    assertThat(hosts.objection(host, origin) == null).isEqualTo(admitted);
  }
}
