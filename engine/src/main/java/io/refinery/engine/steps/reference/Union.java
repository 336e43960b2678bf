package io.refinery.engine.steps.reference;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.DatasetRows;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.WholeAction;
import io.refinery.engine.workspace.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Step(
    op = "union",
    plain = "Adds a dataset's rows below these.",
    words = "append, stack, add rows, combine files",
    category = Category.REFERENCE,
    help =
        "Adds a dataset's rows after the last. Columns match by name, and one that a side lacks is null there. Where their types differ, the column takes the type that holds both, or else text.",
    examples =
        @Example(
            step = "{op: union, dataset: archive}",
            dataset = "{\"ID\":1,\"closed\":true}",
            input = "{\"id\":2}",
            output = {"{\"id\":2,\"closed\":null}", "{\"id\":1,\"closed\":true}"}))
record Union(@Param("The dataset.") Scalar dataset) implements Operation {
  @Override
  public WholeAction compile(Scope scope) {
    scope.requireEnd("union", "have a second flow write to the same target topic");
    scope.mark(Footprint.Trait.COUNTS_NOTHING);
    Dataset other = scope.dataset(dataset);
    List<Slot> theirs = new ArrayList<>();
    List<Slot> texts = new ArrayList<>();
    for (Column column : other.rowSchema().columns()) {
      Column own = scope.rowSchema().find(column.name());
      Column both = own == null ? column : own.withType(common(own.type(), column.type()));
      scope.produce(scope.rowSchema().with(both));
      theirs.add(new Slot(both.name()));
      if (own != null && both.type() == Type.STRING && own.type() != column.type()) {
        texts.add(new Slot(both.name()));
      }
    }
    if (!other.rowSchema().isClosed()) {
      scope.produceUnknown();
    }
    return new Appending(other.rows(), theirs, texts, scope.rowSchema().shape());
  }

  private static Type common(Type one, Type other) {
    return one == Type.ANY || other == Type.ANY || one.or(other) != Type.ANY
        ? one.or(other)
        : Type.STRING;
  }

  private record Appending(DatasetRows rows, List<Slot> theirs, List<Slot> texts, Shape columns)
      implements WholeAction {
    @Override
    public Gathering begin(Workspace workspace, Onward onward) {
      return new Gathering() {
        private Shape latest = columns;

        @Override
        public void add(Row row) {
          theirs.stream()
              .filter(slot -> slot.position(row) == Shape.ABSENT)
              .forEach(slot -> slot.set(row, null));
          // Of records without a schema only they themselves tell how their names are written.
          latest = row.shape();
          pass(row);
        }

        @Override
        public void finish() {
          Shape shape =
              Shape.of(
                  Stream.concat(
                          latest.names().stream(),
                          columns.names().stream()
                              .filter(name -> latest.find(name) == Shape.ABSENT))
                      .toList());
          for (int number = 0; number < rows.count(); number++) {
            Row row =
                Row.of(
                    shape, Collections.nCopies(shape.size(), null), new Origin.Made(number + 1L));
            List<@Nullable Object> values = rows.values(number);
            for (int i = 0; i < theirs.size(); i++) {
              theirs.get(i).set(row, values.get(i));
            }
            pass(row);
          }
        }

        private void pass(Row row) {
          texts.forEach(slot -> slot.set(row, slot.text(row)));
          onward.pass(row, Outcome.KEEP);
        }
      };
    }
  }
}
