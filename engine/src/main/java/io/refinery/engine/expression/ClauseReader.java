package io.refinery.engine.expression;

import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.row.Contents;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Clause} that an expression says, where it is that simple. */
final class ClauseReader {
  private static final Map<Relation, ColumnTest> RELATIONS =
      Map.of(
          Relation.EQUAL, ColumnTest.IS,
          Relation.UNEQUAL, ColumnTest.IS_NOT,
          Relation.LESS, ColumnTest.LESS,
          Relation.AT_MOST, ColumnTest.AT_MOST,
          Relation.GREATER, ColumnTest.GREATER,
          Relation.AT_LEAST, ColumnTest.AT_LEAST);
  private static final Map<String, ColumnTest> FUNCTIONS =
      Map.of(
          "contains", ColumnTest.CONTAINS,
          "starts_with", ColumnTest.STARTS_WITH,
          "ends_with", ColumnTest.ENDS_WITH,
          "is_valid", ColumnTest.VALID,
          "matches", ColumnTest.MATCHES);
  private static final Map<ColumnTest, ColumnTest> OPPOSITES =
      Map.of(
          ColumnTest.ONE_OF, ColumnTest.NONE_OF,
          ColumnTest.CONTAINS, ColumnTest.LACKS,
          ColumnTest.VALID, ColumnTest.INVALID);

  private ClauseReader() {}

  static @Nullable Clause read(Syntax syntax) {
    List<Syntax> parts = syntax.parts();
    if (syntax.form() != Form.CALL
        || !syntax.name().equalsIgnoreCase("any")
        || parts.size() != 2
        || parts.get(1).form() != Form.LAMBDA) {
      return readPlain(syntax);
    }
    String list = PathCompiler.textOf(parts.get(0));
    Clause ofItem = readPlain(parts.get(1).parts().get(0));
    return list == null
            || !list.contains(Contents.ITEM)
            || ofItem == null
            || !ofItem.column().equals(parts.get(1).name())
        ? null
        : new Clause(list, ofItem.test(), ofItem.values(), ofItem.ofColumn(), ofItem.anyCase());
  }

  /** The name of a column or of one field, or null for anything else. */
  static @Nullable String nameOf(Syntax syntax) {
    String text = PathCompiler.textOf(syntax);
    return text == null || (syntax.form() != Form.COLUMN && text.contains(Contents.ITEM))
        ? null
        : text;
  }

  private static @Nullable Clause readPlain(Syntax syntax) {
    boolean negated = syntax.form() == Form.NOT;
    Syntax plain = negated ? syntax.parts().get(0) : syntax;
    ColumnTest test =
        switch (plain.form()) {
          case COMPARISON -> RELATIONS.get(plain.value());
          case IN -> ColumnTest.ONE_OF;
          case BETWEEN -> ColumnTest.BETWEEN;
          case CALL -> plain.parts().size() == 2 ? FUNCTIONS.get(Text.lower(plain.name())) : null;
          default -> null;
        };
    test = test != null && negated ? OPPOSITES.get(test) : test;
    return test == null || plain.parts().size() < 2 ? null : read(test, plain.parts());
  }

  private static @Nullable Clause read(ColumnTest test, List<Syntax> parts) {
    Syntax subject = test.canIgnoreCase() ? inside(parts.get(0), "lower") : parts.get(0);
    boolean anyCase = !subject.equals(parts.get(0));
    subject =
        test.orders()
            ? inside(subject, "to_decimal")
            : inside(inside(subject, "to_string"), "to_json");
    String name = nameOf(subject);
    if (name == null) {
      return null;
    }
    Syntax other = anyCase ? inside(parts.get(1), "lower") : parts.get(1);
    String otherName = nameOf(other);
    if (otherName != null && test.comparesOneValue()) {
      boolean alike = anyCase ? !other.equals(parts.get(1)) : subject.equals(parts.get(0));
      return alike ? new Clause(name, test, List.of(otherName), true, anyCase) : null;
    }
    List<@Nullable String> values = new ArrayList<>();
    for (Syntax part : parts.subList(1, parts.size())) {
      String text = part.value() == null ? null : Values.text(part.value());
      // Written again, these would mean something else.
      boolean changes =
          part.value() instanceof String given
              && ((anyCase && !Text.lower(given).equals(given))
                  || (test.orders() && Clause.isNumber(given)));
      if (part.form() != Form.LITERAL || changes) {
        return null;
      }
      values.add(text);
    }
    return simplest(new Clause(name, test, values, false, anyCase));
  }

  private static @Nullable Clause simplest(Clause clause) {
    String first = clause.values().get(0);
    if (first == null && clause.test() == ColumnTest.IS) {
      return Clause.of(clause.column(), ColumnTest.MISSING);
    } else if (first == null && clause.test() == ColumnTest.IS_NOT) {
      return Clause.of(clause.column(), ColumnTest.PRESENT);
    }
    String shape =
        first != null && clause.test() == ColumnTest.MATCHES ? TextShape.shapeOf(first) : null;
    if (shape != null) {
      return Clause.of(clause.column(), ColumnTest.SHAPED, shape);
    }
    return clause.filledIn() ? clause : null;
  }

  /** The one argument of a call of this function, or else the expression itself. */
  static Syntax inside(Syntax syntax, String function) {
    boolean wraps =
        syntax.form() == Form.CALL
            && syntax.name().equalsIgnoreCase(function)
            && syntax.parts().size() == 1;
    return wraps ? syntax.parts().get(0) : syntax;
  }
}
