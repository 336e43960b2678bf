package io.refinery.engine.steps.structure;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;

@Step(
    op = "extract_json",
    plain = "Picks a value out of JSON.",
    words = "json path, nested field",
    category = Category.STRUCTURE,
    help =
        "Picks values out of an object, a list or JSON text by a JSONPath. A path of names and"
            + " single indexes gives a value or null; one with a wildcard, slice, filter or .."
            + " gives a list. Functions and =~ are not allowed.",
    suggestedFor = {"object", "list"},
    examples = {
      @Example(
          step = "{op: extract_json, column: order, path: \"$.lines[0].price\"}",
          input = {
            "{\"order\":{\"lines\":[{\"price\":1.50}]}}",
            "{\"order\":\"{\\\"lines\\\": []}\"}"
          },
          output = {"{\"order\":1.50}", "{\"order\":null}"}),
      @Example(
          step = "{op: extract_json, column: lines, path: \"$[?(@.qty > 1)].sku\", into: bulk}",
          input = "{\"lines\":[{\"sku\":\"a\",\"qty\":1},{\"sku\":\"b\",\"qty\":5}]}",
          output =
              "{\"lines\":[{\"sku\":\"a\",\"qty\":1},{\"sku\":\"b\",\"qty\":5}],\"bulk\":[\"b\"]}")
    })
record ExtractJson(
    @Inline Cells cells, @Param("A JSONPath, such as $.lines[0].price.") JsonQuery path)
    implements Operation {
  @Override
  public RowAction compile(Scope scope) {
    return cells.derive(
        scope,
        Takes.only(Type.OBJECT, Type.LIST, Type.STRING),
        path.givesOneValue() ? Type.ANY : Type.LIST,
        value -> {
          Object document = ParseJson.parsed(value);
          return document == null || document instanceof Failure ? document : path.find(document);
        });
  }
}
