package io.refinery.service.editor;

import io.refinery.engine.expression.TextShape;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(name = "ColumnFacets", description = "A column's commonest values and patterns.")
public record Facets(
    @Schema(description = "Those that hold the text that was searched for.") List<Facet> values,
    @Schema(description = "How many values hold it in all.") int found,
    List<Facet> patterns,
    @Schema(description = "How many patterns there are in all.") int patternCount) {
  private static final int MOST_VALUES = 100;
  private static final int MOST_PATTERNS = 30;
  private static final int LONGEST_VALUE = 500;
  private static final int LONGEST_PATTERN = 80;

  @Schema(description = "A value or a pattern, as a condition takes it.")
  public record Facet(
      String text,
      long count,
      @Schema(description = "A cell that has it, as the grid shows it.") String example) {}

  static Facets of(ColumnSample sample, String search) {
    String wanted = Text.fold(search);
    Map<String, Facet> values = new LinkedHashMap<>();
    Map<String, Facet> patterns = new LinkedHashMap<>();
    sample
        .counts()
        .forEach(
            (cell, count) -> {
              String text = Values.text(cell.value());
              if (text.length() <= LONGEST_VALUE && Text.fold(cell.text()).contains(wanted)) {
                add(values, new Facet(text, count, Grid.shortened(cell.text())));
              }
              if (cell.text().length() <= LONGEST_PATTERN) {
                add(patterns, new Facet(TextShape.of(cell.text()), count, cell.text()));
              }
            });
    return new Facets(
        commonest(values, MOST_VALUES),
        values.size(),
        commonest(patterns, MOST_PATTERNS),
        patterns.size());
  }

  private static void add(Map<String, Facet> facets, Facet facet) {
    facets.merge(
        facet.text, facet, (old, more) -> new Facet(old.text, old.count + more.count, old.example));
  }

  private static List<Facet> commonest(Map<String, Facet> facets, int most) {
    return facets.values().stream()
        .sorted(Comparator.comparingLong(Facet::count).reversed())
        .limit(most)
        .toList();
  }
}
