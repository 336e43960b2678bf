package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.engine.Trial;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Environment;
import io.refinery.engine.step.Example;
import java.time.Clock;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class StepExamplesTest {
  @TestFactory
  Stream<DynamicTest> everyExampleHolds() {
    return Catalogue.entries().stream()
        .flatMap(entry -> Stream.of(entry.step().examples()))
        .map(example -> DynamicTest.dynamicTest(example.step(), () -> check(example)));
  }

  @Test
  void everyStepHasAnExampleOfItself() {
    assertThat(Catalogue.entries())
        .isNotEmpty()
        .allSatisfy(
            entry ->
                assertThat(entry.step().examples())
                    .anyMatch(example -> example.step().contains("op: " + entry.step().op())));
  }

  private static void check(Example example) {
    Trial trial =
        Trial.runIn(
            new Environment(
                Environment.Mode.BOUNDED,
                name -> Trial.dataset(example.dataset()),
                Clock.systemUTC(),
                name -> example.secret()),
            Trial.flow("- " + example.step()) + example.top(),
            RowSchema.UNKNOWN,
            example.input());
    assertThat(trial.reasons()).containsExactly(example.rejects());
    assertThat(trial.output).containsExactly(example.output());
  }
}
