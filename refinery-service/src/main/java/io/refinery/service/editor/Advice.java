package io.refinery.service.editor;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.suggestion.Suggestion;
import io.refinery.engine.suggestion.Suggestions;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.Failure;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
    name = "ColumnAdvice",
    description = "What could be done with a column, or with one of its cells.")
public record Advice(
    List<Suggestion> suggestions,
    @Schema(description = "The types that it could be converted to.") List<TypeChoice> types,
    @Schema(description = "What a cell holds, if it is an object or a list.")
        List<InnerValue> inside) {
  private static final List<Type> OFFERED =
      List.of(
          Type.STRING,
          Type.INTEGER,
          Type.DECIMAL,
          Type.DOUBLE,
          Type.BOOLEAN,
          Type.DATE,
          Type.TIME,
          Type.TIMESTAMP);

  @Schema(description = "A type that a column could be given.")
  public record TypeChoice(
      String type,
      @Schema(
              description =
                  "How many values of the sample do not convert, or are codes that would lose a leading zero.")
          long losses) {}

  /** For the column, or for the cell that shows this text. */
  static Advice of(ColumnSample sample, Sheet sheet, boolean forCell, @Nullable String text) {
    Meanings meanings = sheet.meanings();
    List<Suggestion> found = new ArrayList<>();
    if (forCell && text == null) {
      found.addAll(Suggestions.forCell(sample, null, meanings));
    } else if (forCell) {
      sample.counts().keySet().stream()
          .filter(cell -> cell.text().equals(text))
          .findFirst()
          .ifPresent(cell -> found.addAll(Suggestions.forCell(sample, cell, meanings)));
    } else {
      found.addAll(Suggestions.forColumn(sample, meanings));
    }
    return new Advice(
        found,
        forCell ? List.of() : OFFERED.stream().map(type -> choice(type, sample)).toList(),
        forCell && text != null ? InnerValue.of(sample, text, sheet.rowSchema()) : List.of());
  }

  private static TypeChoice choice(Type type, ColumnSample sample) {
    Conversion conversion = Conversion.to(type);
    return new TypeChoice(
        type.toString(),
        sample.count(
            cell ->
                conversion.apply(cell.value()) instanceof Failure
                    || (type != Type.STRING && cell.isCode())));
  }
}
