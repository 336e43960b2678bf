package io.refinery.engine.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LearnerTest {
  @Test
  void theRowsWithoutAnExampleChooseBetweenRulesThatFit() {
    LearnedSteps lesson =
        Sheet.of("03/04/2026|2026-04-03", "25/12/2025|2025-12-25").learn(List.of(0));
    LearnedSteps parts =
        Sheet.of("Kiwi green|Kiwi", "Pomegranate red|Pomegranate").learn(List.of(0));

    assertThat(lesson.values()).containsExactly("2026-04-03", "2025-12-25");
    assertThat(parts.steps())
        .containsExactly(
            Map.of("op", "formula", "column", "made", "expression", "split(a, ' ')[0]"));
  }

  @Test
  void aRowOnWhichRulesDisagreeIsPointedAt() {
    LearnedSteps lesson =
        Sheet.of("red apple|apple", "ripe pear|pear", "big sweet plum|").learn(List.of(0));

    assertThat(lesson.doubts())
        .singleElement()
        .satisfies(
            doubt -> {
              assertThat(doubt.row()).isEqualTo(2);
              assertThat(doubt.value()).isEqualTo("plum");
              assertThat(doubt.others()).contains("sweet");
            });
  }

  @Test
  void eachPatternGetsItsOwnRule() {
    Sheet sheet = Sheet.of("-45|(45)", "12|+12", "-7|(7)", "300|+300", "-1200|(1200)");

    assertThat(sheet.learn(List.of(0, 1)).values()).isEqualTo(sheet.wanted());
  }

  @Test
  void aTimeBecomesItsRange() {
    Sheet sheet =
        Sheet.of(
            "3/12/2016 3:40:01 AM|2016-03-12 03:30 - 04:00",
            "9/10/2003 1:26:38 PM|2003-09-10 13:00 - 13:30",
            "3/28/2020 11:35:18 PM|2020-03-28 23:30 - 00:00",
            "1/21/2022 7:03:09 AM|2022-01-21 07:00 - 07:30");

    assertThat(sheet.learn(List.of(0, 1)).values()).isEqualTo(sheet.wanted());
  }

  @Test
  void aMissingCellMakesNoHalfOfAResult() {
    LearnedSteps lesson = Sheet.of("ab|12|ab (12)", "cd|7|cd (7)", "|9|").learn(List.of(0, 1));

    assertThat(lesson.values()).containsExactly("ab (12)", "cd (7)", null);
    assertThat(lesson.doubts()).extracting(LearnedSteps.Doubt::row).containsExactly(2);
  }

  @Test
  void quotesAndPatternSignsInTheExamplesStayText() {
    Sheet sheet = Sheet.of("x*1|'); [x] \\ `$1", "yz*22|'); [yz] \\ `$22", "w*3|'); [w] \\ `$3");

    assertThat(sheet.learn(List.of(0, 1)).values()).isEqualTo(sheet.wanted());
  }

  @Test
  void oneSlipAmongManyExamplesIsNotLearnt() {
    List<String> lines =
        new ArrayList<>(IntStream.range(0, 200).mapToObj(n -> "item-" + n + "|" + n).toList());
    List<Integer> all = IntStream.range(0, 200).boxed().toList();
    assertThat(Sheet.of(lines.toArray(String[]::new)).learn(all).steps()).hasSize(1);

    lines.set(150, "item-150|zebra");
    assertThatThrownBy(() -> Sheet.of(lines.toArray(String[]::new)).learn(all))
        .isInstanceOf(NoStepsFit.class);
  }

  @Test
  void examplesThatFollowFromNothingAreNotMerelyRemembered() {
    Sheet sheet = Sheet.of("apple|zebra", "pear|quartz", "plum|window", "fig|honey", "kiwi|");

    for (List<Integer> given : List.of(List.of(0), List.of(0, 1), List.of(0, 1, 2, 3))) {
      assertThatThrownBy(() -> sheet.learn(given)).hasMessageStartingWith("no steps were found");
    }
  }

  @Test
  void examplesThatContradictEachOtherAreNamed() {
    assertThatThrownBy(() -> Sheet.of("a b|a", "c d|c", "a b|b").learn(List.of(0, 1, 2)))
        .hasMessage("rows 1 and 3 hold the same, but their examples differ");
  }

  @Test
  void whateverIsLearntFromOddTextGivesItsExamples() {
    Random random = new Random(11);
    List<String> bits =
        List.of(
            "a", "Zo", "É", "ß", "İ", "👍", "0", "07", "1999", "-", ".", ",", " ", "/", ":", "'",
            "\\", "$", "(", "May", "pm", "1e9");
    int learnt = 0;
    for (int round = 0; round < 80; round++) {
      String[] lines = new String[3];
      int keep = random.nextInt(3);
      for (int row = 0; row < lines.length; row++) {
        List<String> cell = random.ints(4, 0, bits.size()).mapToObj(bits::get).toList();
        lines[row] = String.join("", cell) + "|" + cell.get(keep) + cell.get(3);
      }
      Sheet sheet = Sheet.of(lines);
      try {
        assertThat(sheet.learn(List.of(0, 1)).values().subList(0, 2))
            .isEqualTo(sheet.wanted().subList(0, 2));
        learnt++;
      } catch (NoStepsFit refusal) {
        assertThat(refusal).hasMessageContaining("no steps");
      }
    }
    assertThat(learnt).isGreaterThan(40);
  }
}
