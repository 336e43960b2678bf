package io.refinery.connectors.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

class ColumnSurveyTest {
  @Test
  void columnsKeepTheOrderOfTheRowsThoughOnlySomeAreKnownBeforehand() {
    RowSchema known =
        RowSchema.UNKNOWN
            .with(new Column("rare", Type.STRING))
            .with(new Column("code", Type.STRING));
    ColumnSurvey survey = new ColumnSurvey(known, false);

    survey.add(Row.of(Shape.of(List.of("id", "code")), List.of(1L, "A"), new Origin.Numbered(1)));

    assertThat(survey.columns(name -> false))
        .extracting(NewColumn::name)
        .containsExactly("id", "code", "rare");
  }
}
