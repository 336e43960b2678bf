package io.refinery.connectors.registry;

import static io.refinery.connectors.avro.Samples.binary;
import static io.refinery.connectors.avro.Samples.record;
import static io.refinery.connectors.avro.Samples.show;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.refinery.contracts.Limits;
import io.refinery.contracts.UnavailableException;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Reading;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;

class WireReaderTest extends WithRegistry {
  private static final Schema SCHEMA = record("a: 'int'", "b: 'string'");
  private static final String RECORD = "{'a':0,'b':'text'}";

  @Test
  void aHeaderNamesTheSchemaOfBytesThatHaveNoPrefix() {
    registry.register("in-value", SCHEMA);
    UUID guid =
        UUID.fromString(
            new RegistryConnection(server.url())
                .call("schemas/ids/1", null)
                .body()
                .get("guid")
                .asText());
    byte[] header =
        ByteBuffer.allocate(17)
            .put((byte) 1)
            .putLong(guid.getMostSignificantBits())
            .putLong(guid.getLeastSignificantBits())
            .array();
    WireReader reader = new WireReader(registry);
    Fields fields = (Fields) reader.read(WireReader.framed(binary(SCHEMA, RECORD), header));
    assertThat(show(fields)).isEqualTo(RECORD);
    assertThat(show(reader.read(fields.bytes()))).isEqualTo(RECORD);
    assertThat(show(reader.read(WireReader.framed(framed(SCHEMA, RECORD), new byte[] {0}))))
        .contains("wire format");
  }

  @Test
  void bytesWithoutAKnownSchemaAreUnreadable() {
    WireReader reader = new WireReader(registry);
    assertThat(show(reader.read("{\"a\":1}".getBytes(UTF_8)))).contains("wire format");
    assertThat(show(reader.read(new byte[0]))).contains("wire format");
    assertThat(show(reader.read(SchemaId.prefix(-1)))).contains("has no schema -1");
    byte[] early = WireReader.framed(binary(SCHEMA, RECORD), SchemaId.prefix(1));
    assertThat(show(reader.read(early))).isEqualTo("the schema registry has no schema 1");
    registry.register("in-value", SCHEMA);
    assertThat(show(reader.read(early))).isEqualTo(RECORD);
  }

  @Test
  void anOutageBlamesNoRecordAndSparesKnownSchemas() {
    byte[] known = framed(SCHEMA, RECORD);
    WireReader reader = new WireReader(registry);
    WireFlow flow = publish("[]", "");
    flow.write(reader.read(known));
    server.close();
    assertThat(flow.write(reader.read(known))).isEqualTo(RECORD);
    assertThatThrownBy(() -> reader.read(SchemaId.prefix(9)))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining(server.url() + " cannot be reached");
    assertThatThrownBy(() -> flow.write("{'a':1,'b':'','c':1}"))
        .isInstanceOf(UnavailableException.class);
  }

  @Test
  void aServerThatIsNoRegistryOrNeverAnswersIsAnOutage() throws IOException {
    assertThatThrownBy(() -> read(server.url() + "/wrong"))
        .isInstanceOf(UnavailableException.class);
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> read("http://localhost:" + silent.getLocalPort()))
          .hasMessageContaining("does not answer in time");
    }
  }

  @Test
  void sendsCredentialsButNeverRepeatsThem() throws IOException {
    List<String> sent = new CopyOnWriteArrayList<>();
    HttpServer guard =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    guard.createContext(
        "/",
        exchange -> {
          sent.add(exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    guard.start();
    try {
      assertThatThrownBy(
              () -> read("http://me:se%40cret@localhost:" + guard.getAddress().getPort()))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("denies access")
          .hasMessageNotContaining("cret");
    } finally {
      guard.stop(0);
    }
    assertThat(sent).containsExactly("Basic bWU6c2VAY3JldA==");
    assertThatThrownBy(() -> new SchemaRegistry("http://me:se cret@localhost"))
        .hasMessageNotContaining("cret")
        .hasNoCause();
  }

  @Test
  void asksForAnIdInItsSubjectsContextAndWithAFetchedToken() throws IOException {
    Map<String, String> answers =
        Map.of(
            "/token Basic aWQ6cyUyQg==", "{'access_token':'t0k','expires_in':600}",
            "/schemas/ids/1 Bearer t0k", "{'schema':'`int`'}",
            "/schemas/ids/1?subject=in-value Bearer t0k",
                "{'schema':'[`Kind`]','references':[{'name':'Kind','subject':'kind','version':1}]}",
            "/schemas/ids/1/versions?subject=in-value Bearer t0k",
                "[{'subject':':.eu:in-value','version':1}]",
            "/subjects/%3A.eu%3Akind/versions/1?deleted=true Bearer t0k",
                "{'schema':'{`type`:`enum`,`name`:`Kind`,`symbols`:[`A`]}'}",
            "/schemas/ids/2 Bearer t0k",
                "{'schema':'" + " ".repeat(Limits.SCHEMA_LENGTH) + "`int`'}");
    HttpServer contexts =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    contexts.createContext(
        "/",
        exchange -> {
          String answer =
              answers.get(
                  exchange.getRequestURI()
                      + " "
                      + exchange.getRequestHeaders().getFirst("Authorization"));
          exchange.sendResponseHeaders(answer == null ? 401 : 200, 0);
          exchange
              .getResponseBody()
              .write(
                  String.valueOf(answer).replace('\'', '"').replace("`", "\\\"").getBytes(UTF_8));
          exchange.close();
        });
    contexts.start();
    try {
      String url = "http://localhost:" + contexts.getAddress().getPort();
      SchemaRegistry fetching =
          new SchemaRegistry(
              url
                  + "?bearer.auth.issuer.endpoint.url="
                  + url
                  + "/token&bearer.auth.client.id=id&bearer.auth.client.secret=s+");
      byte[] record = {0, 0, 0, 0, 1, 0, 0};

      assertThat(new WireReader(fetching, "in-value", null).value(record)).isEqualTo("A");
      assertThat(new WireReader(fetching).value(Arrays.copyOf(record, 6))).isEqualTo(0L);
      assertThat(
              show(
                  new WireReader(new SchemaRegistry(url + "?bearer.auth.token=t0k"))
                      .read(SchemaId.prefix(2))))
          .contains("past the limit");
      assertThatThrownBy(() -> read(url + "?bearer.auth.token=wr0ng"))
          .hasMessageContaining("denies access")
          .hasMessageNotContaining("wr0ng");
    } finally {
      contexts.stop(0);
    }
  }

  private static Reading read(String url) {
    return new WireReader(new SchemaRegistry(url)).read(SchemaId.prefix(1));
  }
}
