package io.refinery.engine.step;

import io.refinery.contracts.document.Node;
import java.util.List;

/** A step that compiles to any number of stages, each with an action of its own kind. */
public interface Composite extends Operation {
  /** Takes a step's stages in order. Each is compiled at once, so the scope's schema moves on. */
  interface Parts {
    /** A stage with the whole step's id and {@code on_error}. */
    void add(Operation part);

    /**
     * A step as a flow would give it, with its own settings and the id {@code outer/name}, or the
     * whole step's id if the name is empty.
     */
    void addStep(Node.Mapping step, String name);

    /** Gives the actions of the parts that are added meanwhile, for the caller's stage to run. */
    List<Action> gather(Runnable adding);
  }

  void expand(Scope scope, Parts parts);

  @Override
  default Action compile(Scope scope) {
    throw new UnsupportedOperationException("a composite step is expanded, not compiled");
  }
}
