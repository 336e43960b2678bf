package io.refinery.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import io.refinery.engine.Trial;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Arithmetic;
import io.refinery.engine.value.Numbers;
import io.refinery.engine.value.Order;
import io.refinery.engine.value.OrderKey;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpressionPropertiesTest {
  private static final List<String> WORDS =
      List.of(
          "qty name day extra `Total Cost` 1 0 2.5 1e9999 'a' \"\" ' ` ( ) ( ) [ ] , . + - * / % == < ! and or not in is null like between case when then else end $col $ if( round( key( 😀 \\ \uD83D"
              .split(" "));
  private static final List<String> VALUES =
      List.of(
          "null",
          "true",
          "0",
          "-1",
          "3",
          "9223372036854775807",
          "-9223372036854775808",
          "0.5",
          "1e999",
          "1e-999",
          "\"\"",
          "\"a\"",
          "\"5\"",
          "\"day\"",
          "\"(a)|$1\"",
          "\"UTC\"",
          "\"yyyy\"",
          "\"👍🏽\"",
          "\"2026-01-31\"",
          "\"09:30\"",
          "\"0000-01-01T00:00:00+18:00\"",
          "[1,null]",
          "{\"a\":1}");

  private final Random random = new Random(7);

  @Test
  void anyTextGivesATypeOrALocatedErrorAndCanBeCompleted() {
    int sound = 0;
    for (int i = 0; i < 10_000; i++) {
      String text =
          Stream.generate(() -> pick(WORDS))
              .limit(random.nextInt(8))
              .collect(Collectors.joining(i % 3 == 0 ? "" : " "));
      ExpressionEditor.Verdict verdict = CheckTest.EDITOR.check(text);
      assertThat(verdict.problems()).as(text).hasSize(verdict.type() == null ? 1 : 0);
      List<Span> spans = new ArrayList<>(verdict.problems().stream().map(Problem::span).toList());
      if (i % 10 == 0) {
        CheckTest.EDITOR
            .complete(text, random.nextInt(text.length() + 1))
            .forEach(each -> spans.add(each.span()));
      }
      assertThat(spans)
          .as(text)
          .allMatch(
              span ->
                  0 <= span.start() && span.start() <= span.end() && span.end() <= text.length());
      sound += verdict.type() == null ? 0 : 1;
    }
    assertThat(sound).isGreaterThan(100);
  }

  @Test
  void noFunctionOrOperatorBreaksOnAnyValues() {
    String[] rows = new String[300];
    Arrays.setAll(
        rows,
        i -> "{\"a\":%s,\"b\":%s,\"c\":%s}".formatted(pick(VALUES), pick(VALUES), pick(VALUES)));
    List<String> expressions =
        new ArrayList<>(
            List.of(
                "a + b",
                "a * b",
                "a / b",
                "a % b",
                "-a",
                "a < b",
                "a == b",
                "a[b]",
                "a like b",
                "a in (b, c)",
                "a between b and c",
                "a or not b"));
    for (DeclaredFunction function : FunctionCatalogue.entries()) {
      Stream.of("(a)", "(a, b)", "(a, b, c)", "(a, b, 'day')")
          .forEach(arguments -> expressions.add(function.name() + arguments));
    }
    ExpressionEditor untyped =
        new ExpressionEditor(RowSchema.UNKNOWN, CheckTest.EDITOR.constants(), null);
    expressions.removeIf(expression -> untyped.check(expression).type() == null);
    assertThat(expressions)
        .hasSizeGreaterThan(100)
        .allSatisfy(
            expression ->
                assertThat(Trial.run(Evaluation.formula(expression), rows).reasons())
                    .noneMatch(reason -> reason.contains("broke")));
  }

  @Test
  void arithmeticAgreesWithBigDecimal() {
    for (int i = 0; i < 5_000; i++) {
      Number a = number();
      Number b = number();
      BigDecimal x = new BigDecimal(a.toString());
      BigDecimal y = new BigDecimal(b.toString());
      boolean whole = a instanceof Long && b instanceof Long;
      agrees(Arithmetic.ADD.apply(a, b), x.add(y), whole);
      agrees(Arithmetic.SUBTRACT.apply(a, b), x.subtract(y), whole);
      agrees(Arithmetic.MULTIPLY.apply(a, b), x.multiply(y), whole);
      if (y.signum() != 0) {
        agrees(Arithmetic.REMAINDER.apply(a, b), x.remainder(y), whole);
        agrees(Arithmetic.DIVIDE.apply(a, b), quotient(x, y), false);
      }
    }
  }

  @Test
  void valuesCompareAsTheySort() {
    for (int i = 0; i < 5_000; i++) {
      Object a = sortable();
      Object b = sortable();
      assertThat(Integer.signum(Order.compare(a, b)))
          .as("%s and %s", a, b)
          .isEqualTo(
              Integer.signum(Arrays.compareUnsigned(OrderKey.ofValue(a), OrderKey.ofValue(b))));
    }
  }

  @Test
  void theDeepestExpressionsRunOnASmallStackAndDeeperOnesAreRefused() throws Exception {
    FutureTask<List<String>> deepest =
        new FutureTask<>(
            () ->
                Stream.of(
                        "abs(".repeat(Limits.NESTING) + "x" + ")".repeat(Limits.NESTING),
                        "x" + " + x".repeat(Limits.OPERATOR_CHAIN - 1),
                        "x == 0" + " or x == 0".repeat(10_000),
                        "matches(x, '" + "a?".repeat(1_900) + "')")
                    .map(expression -> Evaluation.of(expression, "{\"x\":1}"))
                    .toList());
    new Thread(null, deepest, "small stack", 512 * 1024).start();
    assertThat(deepest.get()).containsExactly("1", "300", "false", "true");

    for (String unit :
        List.of("(", "-", "not ", "abs(", "qty[", "case when ", "qty + ", "extra.")) {
      assertThat(CheckTest.EDITOR.check(unit.repeat(20_000) + "qty").problems())
          .singleElement()
          .satisfies(problem -> assertThat(problem.message()).contains("more than"));
    }
  }

  private static void agrees(Object result, BigDecimal expected, boolean whole) {
    if (whole) {
      boolean fits = expected.toBigInteger().bitLength() < Long.SIZE;
      assertThat(result).isEqualTo(fits ? expected.longValue() : Numbers.INTEGER_OVERFLOW);
    } else {
      assertThat((BigDecimal) result).isEqualByComparingTo(expected);
    }
  }

  private static BigDecimal quotient(BigDecimal x, BigDecimal y) {
    try {
      return x.divide(y);
    } catch (ArithmeticException neverEnds) {
      return x.divide(y, MathContext.DECIMAL128);
    }
  }

  private Number number() {
    return switch (random.nextInt(4)) {
      case 0 -> random.nextLong() >> random.nextInt(Long.SIZE);
      case 1 -> 1L << random.nextInt(Long.SIZE);
      case 2 -> BigDecimal.valueOf(random.nextInt(200) - 100, random.nextInt(4));
      default -> new BigDecimal(new BigInteger(150, random), random.nextInt(60) - 10);
    };
  }

  private Object sortable() {
    return switch (random.nextInt(3)) {
      case 0 -> number();
      case 1 ->
          pick(
              List.of(
                  0.0,
                  -0.0,
                  0.1,
                  1.0,
                  Double.NaN,
                  Double.NEGATIVE_INFINITY,
                  Double.POSITIVE_INFINITY));
      default ->
          pick(
              List.of(
                  "",
                  "a",
                  "ab",
                  "～",
                  "😀",
                  true,
                  LocalDate.EPOCH,
                  Instant.EPOCH,
                  Instant.ofEpochSecond(-1)));
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
