package io.refinery.engine.expression;

import com.fasterxml.jackson.annotation.JsonValue;
import io.refinery.contracts.declaration.Parameter;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

/** What a form can ask of a column's value, in the order of its menu. */
@Schema(
    description = "What is asked of a column's value.",
    type = SchemaType.STRING,
    enumeration = {
      "is",
      "is_not",
      "one_of",
      "none_of",
      "greater",
      "at_least",
      "less",
      "at_most",
      "between",
      "contains",
      "lacks",
      "starts_with",
      "ends_with",
      "missing",
      "present",
      "valid",
      "invalid",
      "shaped",
      "matches"
    })
public enum ColumnTest {
  IS("is", "value", true),
  IS_NOT("is not", "value", true),
  ONE_OF("is one of", "list", true),
  NONE_OF("is none of", "list", true),
  GREATER("is more than", "value", false),
  AT_LEAST("is at least", "value", false),
  LESS("is less than", "value", false),
  AT_MOST("is at most", "value", false),
  BETWEEN("is between", "range", false),
  CONTAINS("contains", "text", true),
  LACKS("does not contain", "text", true),
  STARTS_WITH("starts with", "text", true),
  ENDS_WITH("ends with", "text", true),
  MISSING("is missing", "nothing", false),
  PRESENT("is not missing", "nothing", false),
  VALID("is a valid", "meaning", false),
  INVALID("is not a valid", "meaning", false),
  SHAPED("has the pattern", "pattern", false),
  MATCHES("matches the regular expression", "text", false);

  @Schema(name = "TestOffer", description = "A test as a form offers it.")
  public record Offer(
      ColumnTest test,
      String label,
      @Schema(
              description = "What it is given. In place of a value, another column will do.",
              enumeration = {"nothing", "value", "list", "range", "text", "meaning", "pattern"})
          String takes,
      @Schema(description = "Whether it can ignore case.") boolean anyCase) {}

  private final String label;
  private final String takes;
  private final boolean anyCase;

  ColumnTest(String label, String takes, boolean anyCase) {
    this.label = label;
    this.takes = takes;
    this.anyCase = anyCase;
  }

  public static List<Offer> offers() {
    return Stream.of(values())
        .map(test -> new Offer(test, test.label, test.takes, test.anyCase))
        .toList();
  }

  boolean canIgnoreCase() {
    return anyCase;
  }

  boolean comparesOneValue() {
    return takes.equals("value");
  }

  boolean orders() {
    return compareTo(GREATER) >= 0 && compareTo(BETWEEN) <= 0;
  }

  /** How many values it needs. A list may have more. */
  int needs() {
    return takes.equals("nothing") ? 0 : this == BETWEEN ? 2 : 1;
  }

  @JsonValue
  @Override
  public String toString() {
    return Parameter.word(this);
  }
}
