package io.refinery.engine.steps.structure;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.row.Column;
import org.junit.jupiter.api.Test;

class FlattenTest {
  private static final String FLATTEN = "- {op: flatten, column: o}\n";

  @Test
  void keepsNullsListsAndEmptyObjectsInside() {
    assertThat(Trial.run(FLATTEN, "{\"o\":{\"a\":null,\"b\":[{\"c\":1}],\"d\":{}}}").output)
        .containsExactly("{\"o_a\":null,\"o_b\":[{\"c\":1}],\"o_d\":{}}");
  }

  @Test
  void rejectsMembersThatWouldShareAName() {
    assertThat(Trial.run(FLATTEN, "{\"o\":{\"a_b\":1,\"A\":{\"b\":2}}}").reasons())
        .containsExactly("two columns would be called \"o_A_b\"");
  }

  @Test
  void laterStepsMayNameAnyMemberButNotTheObject() {
    Column[] input = {new Column("o", Type.OBJECT), new Column("o_id", Type.ANY)};
    String steps = "- {op: drop, column: o_id}\n" + FLATTEN;
    assertThat(Trial.rowSchema(steps + "- {op: trim, column: o_id}", input).isClosed()).isFalse();
    assertThat(Trial.refusal(steps + "- {op: trim, column: o}", input))
        .contains("step 2 flattened it");
  }
}
