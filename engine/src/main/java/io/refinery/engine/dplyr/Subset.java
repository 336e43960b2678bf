package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.expression.Place;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** All of R that is understood. Whatever else is called is refused by its name. */
final class Subset {
  static final Map<String, Verb> VERBS =
      index(
          Stream.of(
              RowVerbs.all(),
              ColumnVerbs.all(),
              GroupVerbs.all(),
              Slices.all(),
              Joins.all(),
              ScopedVerbs.all()),
          Verb::signature);
  static final Map<String, Builtin> FUNCTIONS =
      index(
          Stream.of(
              ChoiceFunctions.all(),
              NumberFunctions.all(),
              TextFunctions.all(),
              Patterns.all(),
              CastFunctions.all(),
              SummaryFunctions.all(),
              WindowFunctions.all(),
              Across.all()),
          Builtin::signature);

  private static final Map<String, String> INSTEAD =
      Map.ofEntries(
          Map.entry("pivot_longer", "use the unpivot step"),
          Map.entry("pivot_wider", "use the pivot step"),
          Map.entry("separate", "use the split step"),
          Map.entry("bind_rows", "use the union step"),
          Map.entry("rowwise", "pmin(), pmax() and + work row by row"),
          Map.entry("drop_na", "write filter(!is.na(x))"),
          Map.entry(
              "set.seed", "samples here are the same on every run; the sample step takes a seed"),
          Map.entry("factor", "there are no factors; keep the column as text"),
          Map.entry("as.factor", "there are no factors; keep the column as text"),
          Map.entry("recode", "use case_when()"),
          Map.entry("replace_na", "use coalesce()"),
          Map.entry("str_detect", "use grepl()"),
          Map.entry("str_replace", "use sub()"),
          Map.entry("str_replace_all", "use gsub()"),
          Map.entry("funs", "write list(name = ~ f(.x))"),
          Map.entry("c", "a column holds one value a row; c() goes after %in% and in selections"),
          Map.entry(
              "across", "across() stands by itself, without a name, in a verb such as mutate()"));

  private Subset() {}

  static String canonical(String verb) {
    return verb.replace("summarize", "summarise");
  }

  static Refusal unknown(Syntax call, String kind, Set<String> known) {
    String name = call.name();
    String nearest = Spelling.nearest(name, known);
    String fix =
        INSTEAD.getOrDefault(
            name,
            nearest == null
                ? "docs/reference/dplyr-subset.md lists what is"
                : "did you mean " + nearest + "()?");
    int from = call.place().from();
    Place place = new Place(call.place().source(), from, from + name.length());
    return (call.place().text().startsWith(name) ? place : call.place())
        .refusal("the " + kind + " " + name + "() is not supported", fix);
  }

  private static <T> Map<String, T> index(Stream<List<T>> lists, Function<T, Signature> signature) {
    Map<String, T> byName = new LinkedHashMap<>();
    lists.flatMap(List::stream).forEach(each -> byName.put(signature.apply(each).name(), each));
    return Collections.unmodifiableMap(byName);
  }
}
