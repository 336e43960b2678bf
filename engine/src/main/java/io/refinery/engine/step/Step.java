package io.refinery.engine.step;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.atteo.classindex.IndexAnnotated;

/**
 * Declares a step: a record of its parameters that implements {@link Operation}. The compiler adds
 * it to the {@link Catalogue}, so nothing else has to name it.
 */
@IndexAnnotated
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Step {
  String op();

  Category category();

  /** One sentence, followed by any rule that a user would not guess. */
  String help();

  /** What it does, in a few everyday words, for menus and forms. The default is the help. */
  String plain() default "";

  /** What people search for when they want it, with commas between. */
  String words() default "";

  Example[] examples();

  /** The meanings of the columns that this step is suggested for. */
  String[] suggestedFor() default {};
}
