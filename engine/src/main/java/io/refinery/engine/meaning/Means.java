package io.refinery.engine.meaning;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.atteo.classindex.IndexAnnotated;

/** Declares a built-in meaning: a {@link Rule} with a constructor that takes nothing. */
@IndexAnnotated
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Means {
  String name();

  String help();

  /** Examples, which are shown in the reference and run as tests. */
  String[] valid();

  String[] invalid();

  /** Words that, in a column's name, point to this meaning. */
  String[] hints() default {};

  /** Between meanings that fit a column equally well, the higher rank wins. */
  int rank() default 5;
}
