package io.refinery.contracts.declaration;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a record component as a key of a document. The key is the component's name in snake
 * case. It is required unless it is {@code @Nullable} or has a default.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Param {
  /** One sentence of help. */
  String value();

  /** The default, written as YAML. */
  String otherwise() default "";

  /** The key, where the component cannot carry it as its name. */
  String name() default "";

  /** A second spelling of the key, such as {@code column} for {@code columns}. */
  String alias() default "";
}
