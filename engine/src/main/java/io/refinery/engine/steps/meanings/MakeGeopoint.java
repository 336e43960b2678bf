package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meanings.Geopoint;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.NewColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "make_geopoint",
    plain = "Makes a map point of a latitude and a longitude.",
    words = "coordinates, location, gis",
    category = Category.MEANINGS,
    help =
        "Adds a place as well-known text, which GIS tools and databases read. It is null where either half is.",
    suggestedFor = {"latitude", "longitude"},
    examples =
        @Example(
            step = "{op: make_geopoint, latitude: lat, longitude: lon}",
            input = {"{\"lat\":52.52,\"lon\":13.405}", "{\"lat\":139.7,\"lon\":35.7}"},
            output = "{\"lat\":52.52,\"lon\":13.405,\"geopoint\":\"POINT(13.405 52.52)\"}",
            rejects = "139.7 is not a latitude"))
record MakeGeopoint(
    @Param("The column of degrees north.") ColumnName latitude,
    @Param("The column of degrees east.") ColumnName longitude,
    @Param("The new column. The default is geopoint.") @Nullable ColumnName into)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    List<Column> inputs = scope.columns(List.of(latitude, longitude));
    ColumnName name = into == null ? latitude.renamed("geopoint") : into;
    NewColumns point = new NewColumns(scope, List.of(name), Type.STRING, inputs);
    Slot north = new Slot(inputs.get(0).name());
    Slot east = new Slot(inputs.get(1).name());
    return row -> {
      Cell y = Cell.of(row, north);
      Cell x = Cell.of(row, east);
      return point.set(row, y == null || x == null ? null : Geopoint.of(y, x));
    };
  }
}
