package io.refinery.engine.step;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** A step at work. It is shown in the reference and run as a test. Rows are JSON, one a string. */
@Retention(RetentionPolicy.RUNTIME)
@Target({})
public @interface Example {
  /** What the step needs at the top level of its flow, as YAML. */
  String top() default "";

  /** The step, as YAML. */
  String step();

  String[] input();

  String[] output();

  /** The reason for each row that is rejected. */
  String[] rejects() default {};

  /** The rows of the dataset that the step names. */
  String[] dataset() default {};

  /** The value of the secret that the step names. */
  String secret() default "";
}
