package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meanings.QueryString;
import io.refinery.engine.meanings.Url;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.FoundColumns;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.steps.meanings.PartColumns.Part;
import io.refinery.engine.value.Failure;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "split_query_string",
    plain = "Turns a link's parameters into columns.",
    words = "utm, url parameters",
    category = Category.MEANINGS,
    help =
        "Adds the decoded parameters of a query string, or of a URL's, as columns. One that occurs several times gives a list.",
    suggestedFor = {"query_string", "url"},
    examples = {
      @Example(
          step = "{op: split_query_string, column: q}",
          input = {"{\"q\":\"city=M%C3%BCnchen&tag=a&tag=b\"}", "{\"q\":\"100%\"}"},
          output =
              "{\"q\":\"city=M%C3%BCnchen&tag=a&tag=b\",\"q_city\":\"München\",\"q_tag\":[\"a\",\"b\"]}",
          rejects = "\"100%\" is not a query string"),
      @Example(
          step = "{op: split_query_string, column: link, keys: [utm_source, page], prefix: \"\"}",
          input = "{\"link\":\"https://example.org/?utm_source=news+letter&x=1\"}",
          output =
              "{\"link\":\"https://example.org/?utm_source=news+letter&x=1\",\"utm_source\":\"news letter\",\"page\":null}")
    })
record SplitQueryString(
    @Inline PartColumns columns,
    @Param("The parameters to take. The default is all that each row has.")
        @Nullable List<String> keys)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    if (keys != null) {
      List<Part> parts = keys.stream().map(key -> new Part(key, Type.ANY)).toList();
      return columns.split(
          scope,
          parts,
          text -> {
            Object parameters = parameters(text);
            return parameters instanceof Map<?, ?> byName
                ? keys.stream().map(byName::get).toList()
                : parameters;
          });
    }
    Slot slot = new Slot(Takes.TEXT.column(scope, columns.column()).name());
    scope.produceUnknown();
    FoundColumns found = new FoundColumns(slot, false);
    boolean recovers = scope.recovers();
    return row -> {
      Object parameters = Takes.TEXT.apply(slot, row, SplitQueryString::parameters);
      if (parameters instanceof Map<?, ?> byName) {
        List<String> names =
            byName.keySet().stream().map(key -> columns.nameOf((String) key)).toList();
        return found.add(row, names, List.copyOf(byName.values()));
      }
      return parameters instanceof Failure failure && !recovers
          ? new Outcome.Rejected(slot.name(), failure.reason())
          : Outcome.KEEP;
    };
  }

  private static Object parameters(String text) {
    Url.Parts url = Url.splitReference(text);
    String query = url == null ? text : url.query();
    if (query == null || query.isEmpty()) {
      return Map.of();
    }
    Map<String, List<String>> parameters = QueryString.split(url == null ? query : "?" + query);
    if (parameters == null) {
      return Failure.of(text, "is not a query string");
    }
    Map<String, Object> values = new LinkedHashMap<>();
    parameters.forEach(
        (name, all) -> values.put(name, all.size() == 1 ? all.get(0) : List.copyOf(all)));
    return values;
  }
}
