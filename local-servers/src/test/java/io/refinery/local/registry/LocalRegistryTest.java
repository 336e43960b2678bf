package io.refinery.local.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalRegistryTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String A = "{'name':'a','type':'string'}";
  private static final String B = "{'name':'b','type':'int'}";
  private static final String B_OPTIONAL = "{'name':'b','type':'int','default':0}";

  @TempDir Path data;
  private LocalRegistry registry;

  @BeforeEach
  void start() throws IOException {
    registry = LocalRegistry.start(data, 0);
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void givesOneIdToEverySpellingOfASchema() throws Exception {
    JsonNode first = register("x", record(A));
    assertThat(register("x", record("  " + A)).get("version").asInt()).isEqualTo(1);
    assertThat(register("a%2Fb+c", record(A)).get("id")).isEqualTo(first.get("id"));
    assertThat(get("subjects")).hasToString("[\"a/b+c\",\"x\"]");
    assertThat(call("POST", "subjects/x", record(A))).isEqualTo(first);
    assertThat(get("schemas/guids/" + first.get("guid").asText()).get("schema"))
        .isEqualTo(get("schemas/ids/1").get("schema"));
    assertThat(get("schemas/ids/1/schema").get("name").asText()).isEqualTo("R");
  }

  @Test
  void holdsNewVersionsToTheCompatibilityLevel() throws Exception {
    register("x", record(A));
    assertThat(code(register("x", record(A, B)))).isEqualTo(409);
    assertThat(
            call("POST", "compatibility/subjects/x/versions/1?verbose=true", record(A, B))
                .toString())
        .contains("\"is_compatible\":false", "READER_FIELD_MISSING_DEFAULT_VALUE");
    assertThat(register("x", record(A, B_OPTIONAL)).get("version").asInt()).isEqualTo(2);

    call("PUT", "config/x", "{\"compatibility\":\"BACKWARD_TRANSITIVE\"}");
    assertThat(code(register("x", record(A, B)))).isEqualTo(409);
    call("PUT", "config/x", "{\"compatibility\":\"FORWARD\"}");
    assertThat(code(register("x", record(B)))).isEqualTo(409);
    call("DELETE", "config/x", "");
    assertThat(register("x", record(A, B)).get("version").asInt()).isEqualTo(3);
  }

  @Test
  void answersWithConfluentsErrorCodes() throws Exception {
    register("x", record(A));
    assertThat(code(get("subjects/y/versions"))).isEqualTo(40401);
    assertThat(code(get("subjects/x/versions/2"))).isEqualTo(40402);
    assertThat(code(get("schemas/ids/9"))).isEqualTo(40403);
    assertThat(code(call("POST", "subjects/x", record(B)))).isEqualTo(40403);
    assertThat(code(get("config/x"))).isEqualTo(40408);
    assertThat(code(register("x", record("{'name':'a','type':'nope'}")))).isEqualTo(42201);
    assertThat(code(register("x", "{}"))).isEqualTo(42201);
    assertThat(code(get("subjects/x/versions/0"))).isEqualTo(42202);
    assertThat(code(call("PUT", "config", "{\"compatibility\":\"SOME\"}"))).isEqualTo(42203);
    assertThat(code(register("x", "{"))).isEqualTo(400);
    assertThat(code(register("x", " ".repeat(4 * 1024 * 1024 + 1)))).isEqualTo(413);
  }

  @Test
  void deletesSoftlyThenForGoodAndNeverReusesAnId() throws Exception {
    register("x", record(A));
    assertThat(code(call("DELETE", "subjects/x?permanent=true", ""))).isEqualTo(40405);
    assertThat(call("DELETE", "subjects/x", "")).hasToString("[1]");
    assertThat(get("subjects")).isEmpty();
    assertThat(get("subjects?deleted=true")).hasSize(1);
    assertThat(get("schemas/ids/1").has("schema")).isTrue();
    call("DELETE", "subjects/x/versions/1?permanent=true", "");
    restart();
    assertThat(code(get("schemas/ids/1"))).isEqualTo(40403);
    assertThat(register("x", record(B)).get("id").asInt()).isEqualTo(2);
  }

  @Test
  void resolvesReferencesAndKeepsWhatIsReferredTo() throws Exception {
    register("kind", body("{'type':'enum','name':'Kind','symbols':['A']}"));
    ObjectNode request = record("{'name':'k','type':'Kind'}");
    assertThat(code(register("x", request))).isEqualTo(42201);
    request.withArray("references").addObject().put("subject", "kind").put("version", 1);
    register("x", request);
    restart();
    assertThat(get("schemas/ids/2").get("schema").asText()).doesNotContain("symbols");
    assertThat(get("subjects/kind/versions/1/referencedby")).hasToString("[2]");
    assertThat(code(call("DELETE", "subjects/kind", ""))).isEqualTo(42206);
  }

  @Test
  void survivesACrashInTheMiddleOfAWrite() throws Exception {
    register("x", record(A));
    call("PUT", "config", "{\"compatibility\":\"NONE\"}");
    Files.writeString(
        data.resolve("schemas.jsonl"), "{\"change\":\"reg", StandardOpenOption.APPEND);
    restart();
    register("x", record(B));
    restart();
    assertThat(get("subjects/x/versions")).hasToString("[1,2]");
  }

  @Test
  void refusesAFolderThatIsInUseOrFromANewerRelease(@TempDir Path newer) throws Exception {
    assertThatThrownBy(() -> LocalRegistry.start(data, 0)).hasMessageContaining("is using");
    Files.writeString(newer.resolve("schemas.jsonl"), "{\"format\":2}\n");
    assertThatThrownBy(() -> LocalRegistry.start(newer, 0)).hasMessageContaining("format");
  }

  @Test
  void refusesOtherHostsAndWebPages() throws Exception {
    assertThat(reply("Host: localhost")).startsWith("HTTP/1.1 200");
    assertThat(reply("Host: localhost.example")).startsWith("HTTP/1.1 403");
    assertThat(reply("Host: localhost\r\nOrigin: https://a.example")).startsWith("HTTP/1.1 403");
  }

  @Test
  void holdsProtobufAsTextAndAsADescriptorUnderOneId() throws Exception {
    register("money", proto("message Money { int64 cents = 1; }"));
    ObjectNode order =
        proto(
            """
            import 'money.proto'; import 'google/protobuf/timestamp.proto';
            option java_package = 'org.example';
            // An order.
            message Order {
              reserved 9, 20 to max;
              map<string, Money> prices = 1;
              oneof payer { string card = 2; Line line = 3; }
              optional google.protobuf.Timestamp at = 4 [json_name = 'when'];
              message Line { repeated sint32 n = 1 [packed = false]; }
              enum Kind { NONE = 0; }
            }
            """);
    assertThat(register("x", order).get("message").asText()).contains("not among its references");
    order
        .withArray("references")
        .addObject()
        .put("name", "money.proto")
        .put("subject", "money")
        .put("version", 1);
    assertThat(register("x", order).get("id").asInt()).isEqualTo(2);
    restart();

    assertThat(get("schemas/ids/2").get("schema").asText()).contains("// An order.");
    order.set("schema", get("schemas/ids/2?format=serialized").get("schema"));
    assertThat(order.get("schema").asText()).doesNotContain(" ");
    assertThat(register("y", order).get("id").asInt()).isEqualTo(2);
    assertThat(get("subjects/y/versions/1").get("schema").asText())
        .contains("map<string, .shop.Money> prices = 1;");
    assertThat(get("subjects/y/versions/1").get("schemaType").asText()).isEqualTo("PROTOBUF");
    assertThat(code(register("z", proto("message A { Missing a = 1; }")))).isEqualTo(42201);
    assertThat(code(register("z", proto("message A { int32 a = 1; int32 b = 1; }"))))
        .isEqualTo(42201);
  }

  @Test
  void protobufFieldsKeepTheirEncodings() throws Exception {
    register("x", proto("message A { int32 a = 1; string b = 2; } message B {}"));
    assertThat(code(register("x", proto("message A { string a = 1; } message B {}"))))
        .isEqualTo(409);
    assertThat(code(register("x", proto("message A { int32 a = 1; }")))).isEqualTo(409);
    assertThat(
            code(
                register(
                    "x",
                    proto("message A { oneof o { int32 a = 1; string b = 2; } } message B {}"))))
        .isEqualTo(409);
    assertThat(code(register("x", record(A)))).isEqualTo(409);
    assertThat(
            register("x", proto("message A { int64 renamed = 1; bool c = 3; } message B {}"))
                .get("version")
                .asInt())
        .isEqualTo(2);
  }

  @Test
  void aJsonSchemaMayOnlyAllowMore() throws Exception {
    String shape =
        "{'type':'object','properties':{'next':{'$ref':'#'},'n':{%s}%s},'required':[%s]}";
    register("x", json(shape.formatted("'type':'integer','maximum':9", "", "")));
    assertThat(code(register("x", json(shape.formatted("'type':'string'", "", "")))))
        .isEqualTo(409);
    assertThat(code(register("x", json(shape.formatted("'maximum':8", "", ""))))).isEqualTo(409);
    assertThat(code(register("x", json(shape.formatted("", "", "'n'"))))).isEqualTo(409);
    assertThat(
            register(
                    "x",
                    json(shape.formatted("'type':['number','null']", ",'b':{'type':'string'}", "")))
                .get("version")
                .asInt())
        .isEqualTo(2);
    assertThat(code(register("y", json("{'type':'whole'}")))).isEqualTo(42201);
    assertThat(
            register("y", json("{'$ref':'" + registry.url() + "/config'}")).get("message").asText())
        .contains("nothing is fetched");
  }

  private static ObjectNode proto(String text) {
    return body("syntax = 'proto3'; package shop; " + text).put("schemaType", "PROTOBUF");
  }

  private static ObjectNode json(String text) {
    return body(text).put("schemaType", "JSON");
  }

  private String reply(String headers) throws IOException {
    try (Socket socket = new Socket("localhost", registry.port())) {
      String request = "GET /subjects HTTP/1.1\r\n" + headers + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private void restart() throws IOException {
    stop();
    start();
  }

  private static ObjectNode record(String... fields) {
    return body("{'type':'record','name':'R','fields':[" + String.join(",", fields) + "]}");
  }

  private static ObjectNode body(String schema) {
    return JSON.createObjectNode().put("schema", schema.replace('\'', '"'));
  }

  private static int code(JsonNode answer) {
    return answer.path("error_code").asInt();
  }

  private JsonNode register(String subject, Object body) throws Exception {
    return call("POST", "subjects/" + subject + "/versions", body);
  }

  private JsonNode get(String path) throws Exception {
    return call("GET", path, "");
  }

  private JsonNode call(String method, String path, Object body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(registry.url() + "/" + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body.toString()))
            .build();
    return JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
