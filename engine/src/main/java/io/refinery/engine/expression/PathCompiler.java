package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Syntax.Form;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Shape;
import io.refinery.engine.row.Slot;
import io.refinery.engine.step.Scope;
import org.jspecify.annotations.Nullable;

/** Compiles a way into objects and lists, such as {@code order.lines[*].qty}. */
final class PathCompiler {
  private final Compiler compiler;
  private final Scope scope;
  private final @Nullable String currentItem;

  /** A term, and whether it is the list of what each item gives, so that a path goes on in each. */
  private record Reached(Term term, boolean isEach) {}

  private PathCompiler(Compiler compiler, @Nullable String currentItem) {
    this.compiler = compiler;
    this.currentItem = currentItem;
    scope = compiler.scope();
  }

  /**
   * While a step works on each item of a list, a path into that list leads into the item at hand.
   *
   * @param isListWanted whether the last {@code [*]} stands for all items even so
   */
  static Term compile(Syntax syntax, Compiler compiler, boolean isListWanted) {
    String text = textOf(syntax, compiler);
    String own = compiler.vocabulary().currentColumn();
    String currentItem = null;
    int star = text == null || own == null ? -1 : text.indexOf(Contents.ITEM);
    while (star >= 0 && text != null && own != null) {
      int end = star + Contents.ITEM.length();
      star = text.indexOf(Contents.ITEM, end);
      if (own.regionMatches(true, 0, text, 0, end) && (star >= 0 || !isListWanted)) {
        currentItem = text.substring(0, end);
      }
    }
    return new PathCompiler(compiler, currentItem).reach(syntax).term;
  }

  /** The path as a step would name it, or null if it is worked out or starts at no column. */
  static @Nullable String textOf(Syntax syntax) {
    if (syntax.form() != Form.MEMBER && syntax.form() != Form.EVERY_ITEM) {
      return syntax.form() == Form.COLUMN ? syntax.name() : null;
    }
    String start = textOf(syntax.parts().get(0));
    if (start == null || syntax.form() == Form.EVERY_ITEM) {
      return start == null ? null : start + Contents.ITEM;
    }
    Syntax key = syntax.parts().get(1);
    Object value = key.form() == Form.LITERAL ? key.value() : null;
    return value instanceof String
        ? start + "." + value
        : value instanceof Long ? start + "[" + value + "]" : null;
  }

  private static @Nullable String textOf(Syntax syntax, Compiler compiler) {
    Syntax start = syntax;
    while (start.form() == Form.MEMBER || start.form() == Form.EVERY_ITEM) {
      start = start.parts().get(0);
    }
    return start.form() == Form.COLUMN && compiler.variable(start.name()) != null
        ? null
        : textOf(syntax);
  }

  private Reached reach(Syntax syntax) {
    if (syntax.form() != Form.MEMBER && syntax.form() != Form.EVERY_ITEM) {
      if (syntax.form() == Form.COLUMN && compiler.variable(syntax.name()) == null) {
        scope.lookInto(syntax.name());
      }
      return new Reached(compiler.uncounted(syntax, false), false);
    }
    String text = textOf(syntax, compiler);
    // A file or a step that flattens objects makes columns with names such as address.city.
    String dotted = text == null || text.indexOf('[') >= 0 ? null : text;
    if (text != null
        && (text.equals(currentItem) || (dotted != null && scope.rowSchema().find(text) != null))) {
      scope.lookInto(text);
      return new Reached(compiler.column(text, syntax.place()).at(syntax.place()), false);
    }
    Reached holder = reach(syntax.parts().get(0));
    if (syntax.form() == Form.EVERY_ITEM) {
      Term items = holder.isEach ? Members.flattened(holder.term) : Members.everyItem(holder.term);
      return new Reached(items.at(syntax.place()), true);
    }
    Term key = compiler.compile(syntax.parts().get(1));
    Term member = holder.isEach ? Members.ofEach(holder.term, key) : Members.of(holder.term, key);
    return new Reached(orColumn(member, dotted).at(syntax.place()), holder.isEach);
  }

  private Term orColumn(Term member, @Nullable String dotted) {
    if (dotted == null || scope.rowSchema().isClosed()) {
      return member;
    }
    Slot flat = new Slot(dotted);
    return Term.of(
            Type.ANY,
            row -> flat.position(row) == Shape.ABSENT ? member.evaluate(row) : flat.get(row))
        .holding(member.contents());
  }
}
