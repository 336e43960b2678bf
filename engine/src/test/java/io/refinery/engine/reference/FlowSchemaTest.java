package io.refinery.engine.reference;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.value.Json;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowSchemaTest {
  private static final JsonSchema SCHEMA =
      JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V7)
          .getSchema(Json.write(FlowSchema.build()));

  @Test
  void acceptsEveryExample() {
    assertThat(Catalogue.entries().stream().flatMap(entry -> Stream.of(entry.step().examples())))
        .isNotEmpty()
        .allSatisfy(
            example ->
                assertThat(faults(Trial.flow("- " + example.step()) + example.top())).isEmpty());
  }

  @Test
  void acceptsSourcesAndTargets() {
    assertThat(
            faults(
                """
        name: a
        source: {topic: t, start: latest, columns: {n: integer, m: {meaning: email}}}
        steps: [{op: trim, column: m, id: tidy, on_error: {value: 0}}]
        targets: [{topic: u, when: n > 1, key: m}]
        """))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: trimm, column: a}",
        "{op: trim}",
        "{op: trim, column: a, colour: b}",
        "{op: trim, column: a, columns: [b]}",
        "{op: change_case, column: a, to: loud}",
        "{op: trim, column: a, on_error: ignore}"
      })
  void refusesWhatTheEngineRefuses(String step) {
    assertThat(Trial.refusal("- " + step, new Column("a", Type.STRING))).isNotEmpty();
    assertThat(faults(Trial.flow("- " + step))).isNotEmpty();
  }

  private static Set<?> faults(String yaml) {
    return SCHEMA.validate(Json.write(Documents.parse(yaml).value()), InputFormat.JSON);
  }
}
