package io.refinery.engine.expression;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.atteo.classindex.IndexAnnotated;

/**
 * Marks a class whose static methods declare functions with {@link Does}. The compiler adds it to
 * the {@link FunctionCatalogue}, so nothing else has to name it.
 */
@IndexAnnotated
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Functions {
  Kind value();

  /** Where a function stands in the reference. */
  enum Kind {
    LOGIC,
    NUMBERS,
    TEXT,
    DATES,
    LISTS,
    CASTS,
    RECORD
  }
}
