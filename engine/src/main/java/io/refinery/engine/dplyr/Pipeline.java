package io.refinery.engine.dplyr;

import io.refinery.contracts.declaration.Scalars;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.expression.Place;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Action;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Verbs of dplyr joined by pipes: parsed, but not yet checked against any columns. */
@Written(as = "dplyr code")
public final class Pipeline {
  private final List<Syntax> verbs;

  private Pipeline(List<Syntax> verbs) {
    this.verbs = verbs;
  }

  public static Pipeline read(Node node) {
    Deque<Syntax> verbs = new ArrayDeque<>();
    Syntax rest = Parser.parse(Scalars.scalar(node));
    while (!rest.arguments().isEmpty() && rest.arguments().get(0).piped()) {
      List<Argument> own = rest.arguments().subList(1, rest.arguments().size());
      verbs.addFirst(Syntax.call(rest.name(), rest.place(), own));
      rest = rest.operand(0);
    }
    // A name before the first pipe stands for the step's input, as in code pasted from a script.
    if (rest.form() != Form.NAME || verbs.isEmpty()) {
      if (rest.form() != Form.CALL || rest.isOperator()) {
        throw rest.refusal(
            "a verb is needed here", "write it like filter(qty > 0) %>% select(id, qty)");
      }
      verbs.addFirst(rest);
    }
    return new Pipeline(List.copyOf(verbs));
  }

  /** Checks each verb against the columns that reach it, and hands over its stages. */
  public void expand(Scope scope, Consumer<Operation> stages) {
    Table table = new Table(scope, stages);
    for (Syntax verb : verbs) {
      scope.footprints().begin();
      if (scope.rowSchema().isClosed() || !applyByShape(verb, table)) {
        table.apply(verb);
      }
      table.endVerb();
    }
  }

  /**
   * Where records bring their own fields, a selection such as {@code starts_with("a")} can only be
   * settled by each record, so the verb is compiled once for each shape that turns up.
   */
  private static boolean applyByShape(Syntax verb, Table table) {
    Scope scope = table.scope();
    List<Action> actions = new ArrayList<>();
    Table trial = table.trial(scope.rowSchema(), table.groups(), actions, false);
    trial.apply(verb);
    trial.endVerb();
    Place listing = trial.listing();
    if (listing == null) {
      return false;
    } else if (verb.name().startsWith("group_by")
        || !actions.stream().allMatch(RowAction.class::isInstance)) {
      if (table.isOnlyChecked()) {
        table.bar();
        table.apply(verb);
        scope.produceUnknown();
        return true;
      }
      throw listing.refusal(
          "this needs all the columns to be known, and these records can have any",
          "name the columns, here or in a select() before");
    }
    List<String> groups = table.groups();
    RowSchema after = trial.scope().rowSchema();
    scope.footprints().include(trial.footprint());
    scope.produce(new RowSchema(after.columns(), scope.rowSchema().extent()));
    table.group(trial.groups());
    table.row(RowAction.perShape(shape -> forShape(verb, table, groups, shape)));
    return true;
  }

  private static RowAction forShape(Syntax verb, Table table, List<String> groups, Shape shape) {
    List<Column> columns = shape.names().stream().map(name -> new Column(name, Type.ANY)).toList();
    List<Action> actions = new ArrayList<>();
    Table exact = table.trial(new RowSchema(columns, RowSchema.Extent.OPEN), groups, actions, true);
    try {
      exact.apply(verb);
      exact.endVerb();
      return (RowAction) actions.get(0);
    } catch (Refusal refusal) {
      Outcome rejected = new Outcome.Rejected(null, refusal.problems().get(0).message());
      return row -> rejected;
    }
  }
}
