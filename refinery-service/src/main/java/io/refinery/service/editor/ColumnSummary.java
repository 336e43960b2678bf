package io.refinery.service.editor;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meaning;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(description = "What a column's header shows.")
public record ColumnSummary(
    String name,
    @Schema(description = "The type that its values have.") String type,
    String meaning,
    long valid,
    long invalid,
    long missing,
    long distinct,
    @Schema(description = "Whether the bars are a histogram, rather than the commonest values.")
        boolean ordered,
    List<Bar> bars,
    @Schema(description = "The texts of the cells that do not fit the meaning.")
        Set<String> unfit) {

  @Schema(name = "ColumnBar", description = "One bar of a header's histogram or commonest values.")
  public record Bar(
      String label,
      long count,
      @Schema(description = "A histogram's least value here.", nullable = true)
          @Nullable String from,
      @Schema(description = "The value at which the next bar starts.", nullable = true)
          @Nullable String to) {}

  static ColumnSummary of(Column column, List<Row> rows, Meanings meanings) {
    ColumnSample sample = ColumnSample.of(column, rows);
    ColumnProfile profile = profile(column, rows, meanings);
    Meaning meaning =
        Objects.requireNonNull(
            meanings.find(Objects.requireNonNullElse(profile.meaning(), "text")));
    Set<String> unfit = new HashSet<>();
    long invalid = 0;
    for (Map.Entry<Cell, Long> each : sample.counts().entrySet()) {
      if (!meaning.rule().accepts(each.getKey())) {
        unfit.add(Grid.shortened(each.getKey().text()));
        invalid += each.getValue();
      }
    }
    boolean ordered = profile.histogram().size() > 1;
    Stream<Bar> bars =
        ordered
            ? profile.histogram().stream()
                .map(
                    bin ->
                        new Bar(
                            label(bin.from()) + " to " + label(bin.to()),
                            bin.count(),
                            label(bin.from()),
                            label(bin.to())))
            : profile.top().stream()
                .map(top -> new Bar(label(top.value()), top.count(), null, null));
    return new ColumnSummary(
        column.name(),
        column.type() == Type.ANY ? profile.type() : column.type().toString(),
        meaning.name(),
        sample.present() - invalid,
        invalid,
        sample.missing(),
        profile.distinct(),
        ordered,
        bars.toList(),
        unfit);
  }

  private static ColumnProfile profile(Column column, List<Row> rows, Meanings meanings) {
    Profile profile = new Profile(ProfileLevel.INTERMEDIATE);
    Slot slot = new Slot(column.name());
    Shape alone = Shape.of(List.of(column.name()));
    profile.expect(alone.names());
    for (Row row : rows) {
      List<@Nullable Object> items = slot.items(row);
      for (Object value : items == null ? Collections.singletonList(slot.get(row)) : items) {
        profile.add(Row.of(alone, Collections.singletonList(value), row.origin()));
      }
    }
    RowSchema rowSchema = new RowSchema(List.of(column), RowSchema.Extent.NAMED);
    return profile.report(ProfileLevel.INTERMEDIATE, rowSchema, meanings).columns().get(0);
  }

  private static String label(Object value) {
    return Grid.shortened(
        value instanceof BigDecimal number ? number.toPlainString() : String.valueOf(value));
  }
}
