package io.refinery.engine.reference;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Flow;
import io.refinery.contracts.flow.OwnMeaning;
import io.refinery.contracts.flow.Source;
import io.refinery.contracts.flow.Target;
import io.refinery.engine.aggregate.AggregateFunction;
import io.refinery.engine.expression.DeclaredFunction;
import io.refinery.engine.expression.FunctionCatalogue;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.StepSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The reference, made from the declarations of keys, steps, functions and meanings. */
public final class ReferencePages {
  private ReferencePages() {}

  /** Each file's name and text. */
  public static Map<String, String> build() {
    return Map.of(
        "flow.md", flow().toString(),
        "steps.md", steps().toString(),
        "functions.md", functions().toString(),
        "meanings.md", meanings().toString());
  }

  private static Page flow() {
    return new Page(
            "The keys of a flow",
            "A flow is YAML 1.2 or JSON, and an unknown key is an error. A single value may stand for a list of one. `refinery schema` prints all of this as a JSON Schema for your editor.")
        .heading(2, "Top level")
        .keys(Parameter.allOf(Flow.class), false)
        .heading(2, "The source")
        .keys(Parameter.allOf(Source.class), true)
        .heading(3, "A declared column")
        .keys(Parameter.allOf(DeclaredColumn.class), true)
        .heading(2, "Every step")
        .paragraph("[Steps](steps.md) gives each step's own keys.")
        .keys(Parameter.allOf(StepSettings.class), true)
        .heading(2, "A target")
        .keys(Parameter.allOf(Target.class), true)
        .heading(2, "A meaning of your own")
        .keys(Parameter.allOf(OwnMeaning.class), true);
  }

  private static Page steps() {
    Map<Category, List<Catalogue.Entry>> byCategory =
        groups(Catalogue.entries(), entry -> entry.step().category());
    Page page =
        new Page(
            "Steps",
            "Each step also takes the keys of [every step](flow.md#every-step). The examples run as tests.");
    page.table(
        List.of("Category", "Steps"),
        byCategory.entrySet().stream()
            .map(group -> List.of(Page.title(group.getKey()), links(group.getValue())))
            .toList());
    byCategory.forEach(
        (category, entries) -> {
          page.heading(2, Page.title(category) + " steps");
          entries.forEach(entry -> describe(entry, page));
        });
    return page;
  }

  private static void describe(Catalogue.Entry entry, Page page) {
    page.heading(3, entry.step().op())
        .paragraph(Page.prose(entry.step().help()))
        .keys(entry.parameters(), true);
    for (Example example : entry.step().examples()) {
      List<String> lines = new ArrayList<>();
      if (!example.top().isEmpty()) {
        lines.add(example.top() + "\nsteps:");
      }
      lines.add("- " + example.step());
      Stream.of(example.dataset()).forEach(row -> lines.add("# dataset " + row));
      Stream.of(example.input()).forEach(row -> lines.add("# in      " + row));
      Stream.of(example.output()).forEach(row -> lines.add("# out     " + row));
      Stream.of(example.rejects()).forEach(reason -> lines.add("# reject  " + reason));
      page.block("yaml", String.join("\n", lines));
    }
  }

  private static Page functions() {
    Page page =
        new Page(
            "Functions",
            "[Expressions](expressions.md) gives the syntax. Unless it says otherwise, a function gives null for a null argument. The examples run as tests.");
    List<String> header = List.of("Function", "Gives", "Examples");
    groups(FunctionCatalogue.entries(), DeclaredFunction::kind)
        .forEach(
            (kind, functions) ->
                page.heading(2, Page.title(kind))
                    .table(
                        header,
                        functions.stream()
                            .map(each -> row(each.signature(), each.help(), each.examples()))
                            .toList()));
    return page.heading(2, "Aggregates")
        .paragraph(
            "These work over many rows, in steps such as [aggregate](steps.md#aggregate). They skip nulls.")
        .table(
            header,
            AggregateFunction.ALL.stream()
                .map(each -> row(each.signature(), each.help(), each.examples()))
                .toList());
  }

  private static List<String> row(String signature, String help, List<String> examples) {
    return List.of(Page.code(signature), Page.prose(help), codes(examples.stream()));
  }

  private static Page meanings() {
    List<List<String>> rows = new ArrayList<>();
    for (Means means : Meanings.declarations()) {
      List<Catalogue.Entry> suggested =
          Catalogue.entries().stream()
              .filter(entry -> List.of(entry.step().suggestedFor()).contains(means.name()))
              .toList();
      rows.add(
          List.of(
              Page.code(means.name()),
              Page.prose(means.help()),
              codes(Stream.of(means.valid())),
              codes(Stream.of(means.invalid())),
              links(suggested).replace("(#", "(steps.md#")));
    }
    return new Page(
            "Built-in meanings",
            "[Meanings](../guides/meanings.md) says how they are detected and used. The examples run as tests.")
        .table(List.of("Meaning", "What it is", "Valid", "Invalid", "Suggested steps"), rows);
  }

  private static <K extends Enum<K>, T> Map<K, List<T>> groups(
      Collection<T> all, Function<T, K> key) {
    return all.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
  }

  private static String links(List<Catalogue.Entry> entries) {
    return entries.stream()
        .map(entry -> "[%1$s](#%1$s)".formatted(entry.step().op()))
        .collect(Collectors.joining(", "));
  }

  private static String codes(Stream<String> texts) {
    return texts
        .map(text -> Page.code(text.replace("\n", "\\n")))
        .collect(Collectors.joining("<br>"));
  }
}
