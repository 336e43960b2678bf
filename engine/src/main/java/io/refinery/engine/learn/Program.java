package io.refinery.engine.learn;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules, of which a row follows the first whose condition holds. The last needs none. */
record Program(List<Rule> rules, double cost) {
  /** An expression at least this long gets a step of its own, rather than being repeated. */
  private static final int LONG_EXPRESSION = 30;

  record Rule(Conditions.@Nullable Condition condition, Concatenation result) {}

  static Program of(Concatenation result) {
    return new Program(List.of(new Rule(null, result)), result.cost());
  }

  Program after(Conditions.Condition condition, Concatenation result, double more) {
    return new Program(
        Stream.concat(Stream.of(new Rule(condition, result)), rules.stream()).toList(),
        cost + condition.test().cost() + result.cost() + more);
  }

  @Nullable String of(InputRow row) {
    for (Rule rule : rules) {
      if (rule.condition == null || rule.condition.holds(row)) {
        return rule.result.of(row);
      }
    }
    return null;
  }

  boolean isNumber() {
    return rules.stream().allMatch(rule -> rule.result.isNumber());
  }

  String expression(IntPredicate isText) {
    if (rules.size() == 1) {
      return rules.get(0).result.expression(isText);
    }
    StringBuilder text = new StringBuilder("case");
    for (Rule rule : rules) {
      String result = rule.result.expression(isText);
      // Every branch must give the same type.
      boolean mayBeNoText =
          !isNumber()
              && rule.result.parts().size() == 1
              && rule.result.parts().get(0) instanceof Part.Derived only
              && (only.kind() == Part.Kind.NUMBER
                  || (only.kind() == Part.Kind.COLUMN && !isText.test(only.piece().column())));
      text.append(
          rule.condition == null
              ? " else "
              : " when " + rule.condition.test().expression() + " then ");
      text.append(mayBeNoText ? "to_string(" + result + ")" : result);
    }
    return text.append(" end").toString();
  }

  /**
   * The same as expressions that write one column in turn, so that a long one that it repeats is
   * worked out first.
   */
  List<String> expressions(IntPredicate isText, String column) {
    String whole = expression(isText);
    List<String> earlier = new ArrayList<>();
    if (rules.size() == 1) {
      List<Piece<?>> shared = new ArrayList<>();
      for (Part part : rules.get(0).result.parts()) {
        if (part instanceof Part.Derived derived && derived.family() != null) {
          shared.addAll(derived.family().lineage());
        }
      }
      String held = "";
      for (String repeated :
          shared.stream()
              .map(Piece::expression)
              .distinct()
              .sorted(Comparator.comparingInt(String::length))
              .toList()) {
        // Only what has brackets of its own can stand in any place, and each step overwrites the
        // last.
        String own = held.isEmpty() ? repeated : repeated.replace(held, column);
        boolean coversAll = held.isEmpty() || !whole.replace(own, "").contains(column);
        if (own.length() >= LONG_EXPRESSION
            && own.endsWith(")")
            && coversAll
            && whole.indexOf(own) != whole.lastIndexOf(own)) {
          earlier.add(own);
          whole = whole.replace(own, column);
          held = repeated;
        }
      }
    }
    earlier.add(whole);
    return earlier;
  }
}
