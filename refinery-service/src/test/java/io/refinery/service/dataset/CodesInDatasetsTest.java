package io.refinery.service.dataset;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.stored.StoredColumn;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.util.List;
import org.junit.jupiter.api.Test;

class CodesInDatasetsTest {
  @Test
  void aColumnThatMayBeCodesIsNoKeyAfterItWasStoredAndExported() {
    Column sections = new Column("section", Type.DECIMAL).with(new Finding.Codes("1.1", "1.10"));
    String exported =
        DatasetFile.write(List.of(DatasetMetadata.freeze(sections)), true, null, null);
    List<StoredColumn> imported = DatasetFile.parse("d.yaml", exported).stored();
    Flow flow =
        Flow.parse(
            "{name: a, source: {topic: t}, steps: [{op: join, dataset: d, keys: {part: section}}]}");

    assertThatThrownBy(
            () ->
                Plan.compile(
                    flow,
                    RowSchema.UNKNOWN,
                    Environment.stream(name -> DatasetMetadata.withoutRows(imported))))
        .hasMessageContaining("holds both 1.1 and 1.10");
  }
}
