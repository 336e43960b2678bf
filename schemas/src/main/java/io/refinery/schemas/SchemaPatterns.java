package io.refinery.schemas;

import com.google.re2j.PatternSyntaxException;
import com.networknt.schema.regex.RegularExpression;
import java.util.regex.Pattern;

/** The patterns of JSON Schema, none of which may hold up a flow by backtracking. */
final class SchemaPatterns {
  private static final int STEPS_PER_CHARACTER = 1_000;

  /** RE2/J writes counted repeats out, so nested ones would fill the heap. */
  private static final Pattern REPEATED_GROUP = Pattern.compile("[)}]\\{");

  private SchemaPatterns() {}

  /** RE2 takes linear time. What it lacks, such as look-ahead, runs in Java's with a budget. */
  static RegularExpression compile(String text) {
    try {
      return REPEATED_GROUP.matcher(text).find() ? budgeted(text) : linear(text);
    } catch (PatternSyntaxException beyondRe2) {
      return budgeted(text);
    }
  }

  private static RegularExpression linear(String text) {
    com.google.re2j.Pattern pattern = com.google.re2j.Pattern.compile(text);
    return value -> pattern.matcher(value).find();
  }

  private static RegularExpression budgeted(String text) {
    Pattern pattern = Pattern.compile(text);
    return value -> pattern.matcher(new Budgeted(value, text)).find();
  }

  private static final class Budgeted implements CharSequence {
    private final String value;
    private final String pattern;
    private long steps;

    Budgeted(String value, String pattern) {
      this.value = value;
      this.pattern = pattern;
      steps = (value.length() + 100L) * STEPS_PER_CHARACTER;
    }

    @Override
    public char charAt(int index) {
      if (--steps < 0) {
        throw new InvalidSchemaException("its pattern " + pattern + " takes too long");
      }
      return value.charAt(index);
    }

    @Override
    public int length() {
      return value.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return value.subSequence(start, end);
    }

    @Override
    public String toString() {
      return value;
    }
  }
}
