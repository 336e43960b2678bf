package io.refinery.connectors.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.refinery.engine.row.Reading;
import io.refinery.schemas.SchemaText;
import io.refinery.schemas.SchemaType;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonSchemaTargetTest extends WithRegistry {
  private static final String USER =
      "{'title':'User','type':'object','additionalProperties':false,'required':['mail','age'],'properties':{"
          + "'mail':{'type':'string','pattern':'@'},'age':{'type':'integer'},'land':{'enum':[%s]}}}";

  @Override
  SchemaType type() {
    return SchemaType.JSON;
  }

  private Reading record(RegisteredSchema schema, String json) {
    return new WireReader(registry)
        .read(
            WireReader.framed(
                json.replace('\'', '"').getBytes(UTF_8), SchemaId.prefix(schema.id())));
  }

  @Test
  void aRowThatBreaksTheRegisteredSchemaIsRejectedWithItsColumn() {
    RegisteredSchema place =
        register("place", "{'definitions':{'zip':{'type':'string','pattern':'^(?!00)[0-9]+$'}}}");
    register(
        "out-value",
        "{'required':['id'],'properties':{'id':{'minimum':1},'to':{'properties':{'zip':{'$ref':'place.json#/definitions/zip'}}}}}",
        new SchemaText.Reference("place.json", "place", 1, place.schema().text()));
    WireFlow flow = publish("[]", "");

    assertThat(flow.write("{'id':1.50,'to':{'zip':'12'}}"))
        .isEqualTo("{'id':1.50,'to':{'zip':'12'}}");
    assertThat(flow.write("{'id':0}")).startsWith("id: it breaks the target's JSON Schema");
    assertThat(flow.write("{}")).startsWith("id: ").contains("required");
    assertThat(flow.write("{'id':1,'to':{'zip':'001'}}")).startsWith("to: ").contains("to.zip");
    assertThat(versions()).isEqualTo(1);
  }

  @Test
  void aSchemaNeverMakesTheServiceFetchAnything() throws IOException {
    AtomicInteger calls = new AtomicInteger();
    HttpServer other =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    other.createContext(
        "/",
        exchange -> {
          calls.incrementAndGet();
          exchange.close();
        });
    other.start();
    try {
      String url = "http://localhost:" + other.getAddress().getPort() + "/schema.json";
      assertThatThrownBy(() -> register("x", "{'$ref':'" + url + "'}"))
          .hasMessageContaining("nothing is fetched");
      register(
          "out-value", "{'$schema':'" + url + "','dependencies':{'b':{'$ref':'" + url + "'}}}");
      WireFlow flow = publish("[]", "");
      assertThat(flow.write("{'b':1}")).contains("cannot be checked");
    } finally {
      other.stop(0);
    }
    assertThat(calls).hasValue(0);
  }

  @Test
  void aPatternThatBacktracksWithoutEndRejectsItsRow() {
    register("out-value", "{'properties':{'a':{'pattern':'^(?=x)(x+x+)+\\\\1y'}}}");

    assertThat(publish("[]", "").write("{'a':'" + "x".repeat(200) + "'}"))
        .contains("takes too long");
  }

  @Test
  void theSourcesSchemaIsCarriedOverForWhatNoStepWroteAndFollowed() {
    RegisteredSchema first = register("in-value", USER.formatted("'NO'"));
    String steps =
        "[{op: mask, column: mail, width: 1}, {op: drop, column: age}, {op: formula, column: type, expression: record_type()}]";
    WireFlow flow = publish(steps, "", record(first, "{'mail':'a@b','age':1}"));

    assertThat(flow.write(record(first, "{'mail':'a@b','age':1,'land':'NO'}")))
        .isEqualTo("{'mail':'*','land':'NO','type':'User'}");
    assertThat(text("out-value"))
        .contains("\"enum\":[\"NO\"]", "\"additionalProperties\":false")
        .doesNotContain("age", "pattern");
    assertThat(
            flow.write(
                record(
                    register("in-value", USER.formatted("'NO','SE'")),
                    "{'mail':'a@b','age':1,'land':'SE'}")))
        .contains("SE");
    assertThat(versions()).isEqualTo(2);
  }

  @Test
  void theBranchesOfAUnionKeepTheirTitles() {
    String branch = "{'title':'%s','properties':{'kind':{'const':'%<s'}}}";
    RegisteredSchema union =
        register(
            "in-value",
            "{'oneOf':[{'$ref':'#/definitions/a'},"
                + branch.formatted("B")
                + "],'definitions':{'a':"
                + branch.formatted("A")
                + "}}");
    WireFlow flow = publish("[]", "");

    assertThat(
            Stream.of("B", "A", "B")
                .map(kind -> flow.typeOf(record(union, "{'kind':'" + kind + "'}"))))
        .containsExactly("B", "A", "B");
  }
}
