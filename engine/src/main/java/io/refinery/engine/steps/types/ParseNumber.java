package io.refinery.engine.steps.types;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.DecimalMark;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Step(
    op = "parse_number",
    plain = "Takes the number out of text such as 12 oz, $5 or 9%.",
    words = "remove units, units, strip currency, extract number, amount",
    category = Category.TYPES,
    help =
        "Takes the number out of text with a unit or sign, such as 12.0 oz, $5 or 9%. A bare number"
            + " passes. A unit that is not listed is an error, so that pounds never pass for ounces.",
    examples = {
      @Example(
          step = "{op: parse_number, column: size, units: [oz, ounce]}",
          input = {"{\"size\":\"12.0 OZ\"}", "{\"size\":16}", "{\"size\":\"1 lb\"}"},
          output = {"{\"size\":12.0}", "{\"size\":16}"},
          rejects = "\"1 lb\" has the unit \"lb\", which is not listed"),
      @Example(
          step = "{op: parse_number, column: weight, units: [g], factors: {kg: 1000}}",
          input = {"{\"weight\":\"250 g\"}", "{\"weight\":\"1.5kg\"}"},
          output = {"{\"weight\":250}", "{\"weight\":1500.0}"})
    })
record ParseNumber(
    @Inline Cells cells,
    @Shown(
            value = "Units and signs to take off",
            hint = "Such as oz or $. A cell with any other is rejected.")
        @Param(value = "The units and signs to take off, in any case.", otherwise = "[]")
        List<String> units,
    @Shown(value = "Other units, and what to multiply them by", use = Shown.Use.RARE)
        @Param(value = "Other units, each with what its number is multiplied by.", otherwise = "{}")
        Node.Mapping factors,
    @Shown(value = "Sign before the fraction", use = Shown.Use.RARE)
        @Param("The sign before a fraction. With it, digits may also stand in groups.")
        @Nullable DecimalMark decimalMark)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    if (units.isEmpty() && factors.entries().isEmpty()) {
      throw scope.refusal("units", "no unit is listed", "list them, as in units: [oz, ounce]");
    }
    Map<String, BigDecimal> byUnit = new HashMap<>(Map.of("", BigDecimal.ONE));
    units.forEach(unit -> byUnit.put(Text.fold(unit), BigDecimal.ONE));
    for (Node.Mapping.Entry entry : factors.entries()) {
      if (!(entry.value().value() instanceof Number factor)) {
        throw new Refusal(entry.value().span(), "a factor is a number", "write it like kg: 1000");
      }
      byUnit.put(Text.fold(entry.key().text()), Numbers.exact(factor));
    }
    Conversion conversion =
        Conversion.to(Type.DECIMAL, decimalMark == null ? NumberText.PLAIN : decimalMark.numbers());
    return cells.derive(
        scope, Takes.ANYTHING, Type.DECIMAL, value -> parse(value, byUnit, conversion));
  }

  private static @Nullable Object parse(
      Object value, Map<String, BigDecimal> byUnit, Conversion conversion) {
    Amount amount = value instanceof String text ? Amount.of(text) : null;
    if (amount == null) {
      return conversion.apply(value);
    }
    BigDecimal factor = byUnit.get(Text.fold(amount.unit()));
    if (factor == null) {
      return Failure.of(
          value, "has the unit " + Values.quote(amount.unit()) + ", which is not listed");
    }
    Object number = conversion.apply(amount.number());
    return number instanceof BigDecimal exact ? Numbers.bounded(exact.multiply(factor)) : number;
  }
}
