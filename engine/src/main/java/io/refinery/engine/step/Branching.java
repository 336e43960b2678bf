package io.refinery.engine.step;

/** A step with several outputs, named by the keys of its parameter {@value #ROUTES}. */
public interface Branching extends Operation {
  String ROUTES = "routes";

  @Override
  RouteAction compile(Scope scope);
}
