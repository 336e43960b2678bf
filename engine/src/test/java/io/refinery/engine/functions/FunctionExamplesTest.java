package io.refinery.engine.functions;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.expression.Evaluation;
import io.refinery.engine.expression.FunctionCatalogue;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class FunctionExamplesTest {
  @TestFactory
  Stream<DynamicTest> everyExampleHolds() {
    return FunctionCatalogue.entries().stream()
        .flatMap(function -> function.examples().stream())
        .map(example -> DynamicTest.dynamicTest(example, () -> check(example.split(" → ", 2))));
  }

  @Test
  void everyFunctionHasAnExampleOfItself() {
    assertThat(FunctionCatalogue.entries())
        .isNotEmpty()
        .allSatisfy(
            function ->
                assertThat(function.examples())
                    .anyMatch(example -> example.contains(function.name() + "(")));
  }

  private static void check(String[] example) {
    assertThat(Evaluation.of(example[0])).isEqualTo(example[1]);
  }
}
