package io.refinery.engine.steps.conditions;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.expression.Expression;
import io.refinery.engine.expression.Term;
import io.refinery.engine.step.Branching;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RouteAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.value.Failure;
import java.util.List;
import java.util.Map;

@Step(
    op = "route",
    plain = "Sends each row down one of several branches.",
    words = "branch, split rows, switch, fork, send, dispatch",
    category = Category.CONDITIONS,
    help =
        "Sends a row to the first route whose condition is true. Steps and targets read a route as input: ID.NAME. A row that meets none, or whose route nothing reads, is filtered. A value from on_error stands in for a condition.",
    examples =
        @Example(
            step = "{op: route, routes: {large: qty > 5, small: qty > 0}}",
            input = {"{\"qty\":9}", "{\"qty\":0}", "{\"qty\":1}"},
            output = {"{\"qty\":9}", "{\"qty\":1}"}))
record Route(
    @Shown("Routes, tried in order") @Param("Each route's name, and its condition.")
        Map<String, Expression> routes)
    implements Branching {

  @Override
  public RouteAction compile(Scope scope) {
    if (routes.isEmpty() || routes.containsKey("")) {
      throw scope.refusal(
          ROUTES, "name at least one route", "write it like routes: {large: total > 1000}");
    }
    scope.mark(Footprint.Trait.FILTERS);
    List<String> names = List.copyOf(routes.keySet());
    Term[] conditions =
        routes.values().stream().map(each -> each.condition(scope)).toArray(Term[]::new);

    boolean recovers = scope.recovers();
    Object fallback = scope.fallback(Type.BOOLEAN);
    return row -> {
      for (int route = 0; route < conditions.length; route++) {
        Object truth = conditions[route].evaluate(row);
        if (truth instanceof Failure failure) {
          if (!recovers) {
            return RouteAction.Choice.ofNone(
                new Outcome.Rejected(
                    null, "the route " + names.get(route) + ": " + failure.reason()));
          }
          truth = fallback;
        }
        if (truth instanceof Boolean met && met) {
          return new RouteAction.Choice(Outcome.KEEP, route);
        }
      }
      return RouteAction.Choice.ofNone(Outcome.DROP);
    };
  }
}
