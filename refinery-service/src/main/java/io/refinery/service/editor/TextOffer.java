package io.refinery.service.editor;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Flow;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.expression.TextShape;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.StepText;
import io.refinery.service.editor.TextSelection.Candidate;
import io.refinery.service.editor.TextSelection.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

@Schema(
    description = "Steps for text that was selected in a cell, with what they do to the sample.")
public record TextOffer(
    @Schema(enumeration = {"extract", "split", "replace", "remove", "filter"}) String kind,
    String title,
    List<Map<String, Object>> steps,
    @Schema(description = "The rows that get a new value, or that a filter takes out.")
        int affected,
    int rejected,
    @Schema(description = "The selected cell first.") List<Example> examples) {
  private static final int MOST_OF_A_KIND = 3;
  private static final int MOST_EXAMPLES = 3;

  @Schema(name = "TextExample", description = "A cell, and what becomes of it.")
  public record Example(String before, List<@Nullable String> after) {}

  /** Tries each candidate. Of those that do the same to the whole sample, the first is offered. */
  static List<TextOffer> of(Sheet sheet, String column, String text, int start, int end) {
    List<TextOffer> offers = new ArrayList<>();
    Set<List<Object>> effects = new HashSet<>();
    Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
    for (Candidate candidate :
        TextSelection.candidates(sheet.rowSchema(), column, text, start, end)) {
      if (counts.getOrDefault(candidate.kind(), 0) < MOST_OF_A_KIND) {
        TextOffer offer = tried(candidate, sheet, new Slot(column), text, effects);
        if (offer != null) {
          offers.add(offer);
          counts.merge(candidate.kind(), 1, Integer::sum);
        }
      }
    }
    return offers;
  }

  private static @Nullable TextOffer tried(
      Candidate candidate, Sheet sheet, Slot input, String text, Set<List<Object>> effects) {
    Plan plan;
    try {
      String flow =
          "{name: trial, source: {file: in}, steps: " + StepText.of(candidate.steps()) + "}";
      plan =
          Plan.compile(Flow.parse(flow), sheet.rowSchema(), Environment.bounded(Datasets.UNSEEN));
    } catch (Refusal unfit) {
      return null;
    }
    List<Slot> outputs = candidate.outputs().stream().map(Slot::new).toList();
    Map<String, List<@Nullable String>> results = new LinkedHashMap<>();
    int affected = 0;
    int rejected = 0;
    for (Line line : StepRun.of(plan, List.of(sheet.rows()), sheet.rows(), Long.MAX_VALUE)) {
      String before = input.text(Objects.requireNonNull(line.before()));
      if (line.reject() != null) {
        rejected++;
      } else if (!line.kept()) {
        affected++;
      } else if (before != null && !outputs.isEmpty()) {
        List<@Nullable String> after = new ArrayList<>();
        outputs.forEach(slot -> after.add(Grid.text(slot, line.row())));
        if (after.get(after.size() > 1 ? 1 : 0) != null
            && outputs.stream().anyMatch(line::changes)) {
          affected++;
          results.putIfAbsent(Grid.shortened(before), after);
        }
      }
    }
    List<@Nullable String> own = results.get(text);
    boolean fits =
        outputs.isEmpty()
            || (own != null && (candidate.gives() == null || candidate.gives().equals(own.get(0))));
    boolean inPlace = candidate.outputs().contains(input.name());
    if (!fits || !(outputs.isEmpty() || effects.add(List.of(candidate.kind(), inPlace, results)))) {
      return null;
    }
    List<Example> examples = new ArrayList<>();
    if (own != null && candidate.kind() != Kind.REPLACE) {
      examples.add(new Example(text, own));
      // Cells of other patterns tell most about what else it does.
      Set<String> shapes = new HashSet<>(Set.of(TextShape.of(text)));
      Map<Boolean, List<Map.Entry<String, List<@Nullable String>>>> byNovelty =
          results.entrySet().stream()
              .filter(result -> !result.getKey().equals(text))
              .collect(
                  Collectors.partitioningBy(result -> shapes.add(TextShape.of(result.getKey()))));
      Stream.of(true, false)
          .flatMap(novel -> byNovelty.getOrDefault(novel, List.of()).stream())
          .limit(MOST_EXAMPLES - 1)
          .forEach(result -> examples.add(new Example(result.getKey(), result.getValue())));
    }
    return new TextOffer(
        Parameter.word(candidate.kind()),
        candidate.title(),
        candidate.steps(),
        affected,
        rejected,
        examples);
  }
}
