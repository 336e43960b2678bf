package io.refinery.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'a':1},{'a':[{'b':'],'}]}]",
        "\uFEFF[\r\n  {\r\n    'a': 1\r\n  },\r\n  {\r\n    'a': [{'b': '],'}]\r\n  }\r\n]\r\n",
        "[\n{\n'a':\n1\n},\n{\n'a':\n[\n{\n'b':'],'\n}\n]\n}\n]",
        "{'a':1}\n\n{'a':[{'b':'],'}]}",
        "{\n  'a': 1\n}\n{\n  'a': [{'b': '],'}]\n}\n"
      })
  void readsEachLayoutUnderEachExtension(String content) {
    for (String name : List.of("in.json", "in.jsonl", "in")) {
      Read read = read(name, content, "");

      assertThat(read.rows()).containsExactly("{\"a\":1}", "{\"a\":[{\"b\":\"],\"}]}");
      assertThat(read.unreadable()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'a':'cut", "{'a':2,", "{'a':NaN},", "7,", "[1],", "{'a':1,'a':2},"})
  void losesOnlyTheBrokenElementOfAnArray(String broken) {
    Read read = read("in.json", "[\n {'a':1},\n " + broken + "\n {'a':3}\n]", "");

    assertThat(read.rows()).containsExactly("{\"a\":1}", "{\"a\":3}");
    assertThat(read.unreadable()).singleElement().asString().startsWith("2: ");
  }

  @Test
  void rejectsACommentAndReadsTheArrayBelowIt() {
    Read read = read("in.json", "// exported\n[\n {'a':1}\n]", "");

    assertThat(read.rows()).containsExactly("{\"a\":1}");
    assertThat(read.unreadable()).singleElement().asString().startsWith("1: // exported");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'FeatureCollection','features':[{'a':1},{'a':[{'b':'],'}]}],'bbox':[1,2]}",
        "{\n 'crs': {'features': '}\\\\'},\n 'features': [\n  {'a': 1},\n  {\n   'a': [{'b':'],'}]\n  }\n ],\n 'type': 'FeatureCollection'\n}\n"
      })
  void readsEachFeatureOfGeoJsonAsARow(String content) {
    assertThat(read("in.geojson", content, "").rows())
        .containsExactly("{\"a\":1}", "{\"a\":[{\"b\":\"],\"}]}");
    assertThat(read("in.geojson", content, "records: ''").rows()).hasSize(1);
  }

  @Test
  void readsTheListThatRecordsNamesInEachObject() {
    String pages =
        "{'n':1,'data':{'items':[{'a':1},7],'x':{}}}\n{'data':{'items':[]}}\n{'data':{'items':[{'a':2}]}}";
    Read read = read("in.json", pages, "records: data.items");

    assertThat(read.rows()).containsExactly("{\"a\":1}", "{\"a\":2}");
    assertThat(read.unreadable()).hasSize(1);
    assertThatThrownBy(() -> read("in.json", pages, "records: items"))
        .hasMessageContaining("has a list at \"items\"");
  }

  @Test
  void anObjectThatLacksTheListOrIsCutOffCostsOnlyItself() {
    String pages =
        "{'d':[{'a':1}]}\n{'error':'busy'}\n{'d':null}\n{'d':[{'a':2},{'a\n{'d':[{'a':3}]}";
    Read read = read("in.jsonl", pages, "records: d");

    assertThat(read.rows()).containsExactly("{\"a\":1}", "{\"a\":3}");
    assertThat(read.unreadable()).hasSize(3);
  }

  @Test
  void recordsIsAPathWithItemsAndNamesThatHaveDots() {
    String page = "{'p':[{'x':{'y':1}},{'x':{'z':[]},'x.y':[{'a':1}]},[]],'n':2}";

    assertThat(read("in.json", page, "records: 'p[1].x.y'").rows()).containsExactly("{\"a\":1}");
  }

  @Test
  void readsACollectionThatIsLongerThanARecordMayBe() {
    String feature = "{'a':'" + "x".repeat(1 << 20) + "'}";
    String features = String.join(",", Collections.nCopies(20, feature));

    assertThat(
            read("in.json", "{'type':'FeatureCollection','features':[" + features + "]}", "")
                .rows())
        .hasSize(20);
  }

  @Test
  void saysThatAnArrayWasCutOff() {
    assertThat(read("in.json", "[{'a':1},", "").notes()).contains("cut off");
  }

  @Test
  void rejectsAnElementPastTheLimitAndGoesOn() {
    Read read = read("in.json", "[{'a':'" + "x".repeat(Limits.RECORD_BYTES) + "'},{'a':2}]", "");

    assertThat(read.rows()).containsExactly("{\"a\":2}");
    assertThat(read.unreadable()).singleElement().asString().endsWith("limit of 16 MiB");
  }

  @Test
  void typesStringsOnlyWhenToldToInfer() {
    String content = "{'n':'5','zip':'007'}\n{'n':6,'zip':'8'}\n{'n':'NA','zip':'-'}";

    assertThat(read("in.jsonl", content, "").rows())
        .first()
        .isEqualTo("{\"n\":\"5\",\"zip\":\"007\"}");
    assertThat(read("in.jsonl", content, "types: infer, nulls: ['-']").rows())
        .containsExactly(
            "{\"n\":5,\"zip\":\"007\"}", "{\"n\":6,\"zip\":\"8\"}", "{\"n\":null,\"zip\":null}");
  }

  private Read read(String name, String content, String options) {
    return Read.of(folder.resolve(name), content.replace('\'', '"'), options);
  }
}
