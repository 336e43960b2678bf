package io.refinery.engine.expression;

import io.refinery.contracts.flow.Type;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a static method as a function, under its name in snake case.
 *
 * <p>Its parameters say what it takes: String, Number, long, boolean, Temporal, List, Map, Object,
 * or whatever a step's parameter reads from text, such as a pattern, a zone or an enum. A {@code
 * Nullable} one may be left out. A null argument gives null without the method being called. It
 * returns a value, null or a {@code Failure}, and the same one whenever its arguments are the same.
 *
 * <p>A method that returns a {@link Term} is called once, at the check, and sees to nulls and types
 * itself. It takes terms, constants and, if it asks for it first, the {@link Call}. A {@link
 * Lambda} is for the items of its first argument, which is called {@code list}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Does {
  /** One sentence, followed by any rule that a user would not guess. */
  String help();

  /** Each is an expression, " → ", and its result as JSON. They run as tests. */
  String[] examples();

  /** The name, where the method cannot carry it. */
  String name() default "";

  /** The result's type. */
  Type gives() default Type.ANY;

  /** Whether the result has the type of the first argument instead. */
  boolean keepsType() default false;
}
