package io.refinery.contracts.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.document.Refusal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlowTest {
  @Test
  void fillsInDefaults() {
    Flow flow = Flow.parse("name: a\nsource: {topic: in}\nsteps:\ntargets: {topic: out}");
    assertThat(flow.project()).isEqualTo("default");
    assertThat(flow.source(0).start()).isEqualTo(new Start.Earliest());
    assertThat(flow.source(0).options()).isEqualTo(ReadOptions.DEFAULTS);
    assertThat(flow.steps()).isEmpty();
    assertThat(flow.targets()).singleElement().extracting(Target::topic).isEqualTo("out");
  }

  @Test
  void takesNullMarkersAsTheyAreWritten() {
    Flow flow = Flow.parse("name: a\nsource: {file: a.csv, nulls: [NULL, null, '', -999, 0.0]}");
    assertThat(flow.source(0).options().nulls()).containsExactly("NULL", "null", "", "-999", "0.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {name: a, sorce: {topic: t}}                              | did you mean "source"?
      {name: a}                                                 | "source" is missing
      {name: a b, source: {topic: t}}                           | cannot be used as a name
      {name: '', source: {topic: t}}                            | cannot be used as a name
      {name: a, source: {topic: t, file: f}}                    | exactly one of
      {name: a, source: {table: t}}                             | a table needs a connection
      {name: a, source: {file: f}, targets: [{file: g, mode: upsert}]} | "mode" is for a table
      {name: a, source: {file: f}, targets: [{table: t, connection: c, mode: update}]} | keys: [id]
      {name: a, source: {topic: t, format: jsn}}                | did you mean "json"?
      {name: a, source: {topic: t, start: soon}}                | not a place to start
      {name: a, source: {topic: t, columns: {n: int}}}          | choose from: string
      {name: a, source: {topic: t}, targets: [{topic: a/b}]}    | cannot be used as a name
      {name: a, source: {file: f}, targets: [{file: g, when: if(a, b)}]} | a comma needs quotes
      """)
  void saysWhatIsWrong(String text, String expected) {
    assertThatThrownBy(() -> Flow.parse(text))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.render("f", text)).contains(expected));
  }
}
