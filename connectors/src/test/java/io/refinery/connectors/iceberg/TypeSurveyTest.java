package io.refinery.connectors.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

class TypeSurveyTest {
  private final List<Column> known =
      List.of(new Column("rare", Type.STRING), new Column("code", Type.STRING));

  @Test
  void columnsKeepTheOrderOfTheRowsThoughOnlySomeAreKnownBeforehand() {
    assertThat(columnsOf(RowSchema.UNKNOWN.with(known.get(0)).with(known.get(1))))
        .containsExactly("id", "code", "rare");
  }

  @Test
  void aSchemaThatNamesAllColumnsGivesTheirOrder() {
    RowSchema all = new RowSchema(known, RowSchema.Extent.NAMED);

    assertThat(columnsOf(all.with(new Column("id", Type.INTEGER))))
        .containsExactly("rare", "code", "id");
  }

  private static List<String> columnsOf(RowSchema schema) {
    TypeSurvey survey = TypeSurvey.ofRows(schema, false);
    survey.addRow(
        Row.of(Shape.of(List.of("id", "code")), List.of(1L, "A"), new Origin.Numbered(1)));
    return survey.members().stream().map(TypeSurvey::name).toList();
  }
}
