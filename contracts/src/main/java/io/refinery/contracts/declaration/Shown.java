package io.refinery.contracts.declaration;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** How a form shows a {@link Param} to someone who has not read the reference. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Shown {
  /** When a form shows a key that has no value yet. */
  enum Use {
    USUAL,
    /** Under "More options". */
    RARE,
    /** Only where the source is a topic. */
    TOPIC,
    /** Only where the source is a topic, under "More options". */
    RARE_TOPIC,
    /** Usual on a topic, and rare elsewhere. */
    MOSTLY_TOPIC
  }

  /** What a form builds an expression from. */
  enum Builder {
    NONE,
    CONDITION,
    TOTAL
  }

  /** The label. The default is the key. */
  String value() default "";

  /** In place of the reference's sentence, which a key with a label of its own goes without. */
  String hint() default "";

  /** Words for its choices, each as {@code choice=words}. */
  String[] choices() default {};

  Use use() default Use.USUAL;

  /**
   * Keys of different ways exclude each other, so a form asks for the way and shows only its keys.
   */
  String way() default "";

  /** As {@code key=value}: it applies only while another key has that value. */
  String when() default "";

  Builder builder() default Builder.NONE;

  /**
   * What a new step's form starts with, as YAML. If that is empty text, an empty field means it.
   */
  String starts() default "";
}
