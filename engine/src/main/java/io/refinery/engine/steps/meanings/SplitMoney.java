package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.steps.meanings.PartColumns.Part;
import io.refinery.engine.value.Amount;
import io.refinery.engine.value.DecimalMark;
import io.refinery.engine.value.Failure;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

@Step(
    op = "split_money",
    plain = "Takes the amount and the currency from sums of money.",
    words = "currency, price, dollar, euro, amount",
    category = Category.MEANINGS,
    help =
        "Adds the exact amount of a sum of money, and its currency as it was written, as columns. An amount in brackets, or with a minus after it, is negative.",
    suggestedFor = "money",
    examples =
        @Example(
            step = "{op: split_money, column: fee}",
            input = {"{\"fee\":\"1.245,20 €\"}", "{\"fee\":\"($4.00)\"}", "{\"fee\":\"$1,245\"}"},
            output = {
              "{\"fee\":\"1.245,20 €\",\"fee_amount\":1245.20,\"fee_currency\":\"€\"}",
              "{\"fee\":\"($4.00)\",\"fee_amount\":-4.00,\"fee_currency\":\"$\"}"
            },
            rejects = "\"1,245\" could be 1245 or 1.245; give the decimal_mark"))
record SplitMoney(
    @Inline PartColumns columns,
    @Shown("Sign before the fraction")
        @Param(
            "The sign before the fraction. Without it, an amount that can be read both ways is an error.")
        @Nullable DecimalMark decimalMark)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    return columns.split(
        scope, List.of(new Part("amount", Type.DECIMAL), Part.text("currency")), this::parts);
  }

  private Object parts(String text) {
    Amount money = Amount.of(text);
    if (money == null || !(money.isMoney() || money.unit().isEmpty())) {
      return Failure.of(text, "is not an amount of money");
    }
    Object amount = DecimalMark.parse(money.number(), decimalMark);
    return amount instanceof Failure
        ? amount
        : Arrays.asList(amount, money.unit().isEmpty() ? null : money.unit());
  }
}
