package io.refinery.connectors.connection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.connectors.DataRefusal;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcConnectionTest {
  @Test
  void variableGivesAConnectionThatShowsNoSecret() {
    String url = "jdbc:postgresql://db.example:5433/shop?user=ann&password=hush";
    Connection found = Connections.in(Map.of("REFINERY_CONNECTION_OUR_SHOP", url)).find("our-shop");
    assertThat(found).hasToString("our-shop (PostgreSQL database shop at db.example:5433)");
    assertThat(((JdbcConnection) found).withoutSecrets("bad " + url + ", hush"))
        .isEqualTo("bad …, …");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://ann:hush@db/shop",
        "jdbc:postgresql://ann:hush@db/shop",
        "jdbc:mariadb://db/shop;password=hush",
        "jdbc:mariadb://db/shop&password=hush",
        "jdbc:h2:mem:hush"
      })
  void refusesAUrlThatADriverWouldRepeat(String url) {
    assertThatThrownBy(() -> new JdbcConnection("shop", Access.READ, url))
        .isInstanceOf(DataRefusal.class)
        .message()
        .contains("\"shop\"")
        .doesNotContain("hush");
  }
}
