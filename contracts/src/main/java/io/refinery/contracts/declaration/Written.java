package io.refinery.contracts.declaration;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type that reads itself from a document, through {@code public static T read(Node)}. That
 * method throws a {@code Refusal} for what it cannot read.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Written {
  /** What the reference and forms call it, such as "expression". */
  String as();

  /** The JSON Schema of what may be written. */
  String schema() default "{\"type\": \"string\"}";
}
