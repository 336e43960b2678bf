package io.refinery.engine.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.Limits;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.step.StepText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClustersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      FINGERPRINT      | Café Zoë Ltd   | ltd. cafe  ZOE | Cafe Zoe
      FINGERPRINT      | Size 1.5       | size: 1.5      | Size 5.1
      FINGERPRINT      | C++            | c++            | C
      FINGERPRINT      | -5             | `-5 `          | 5
      NGRAM            | New York       | NewYork        | Newark
      NGRAM            | Part 112       | part112        | Part 1112
      EDIT_DISTANCE    | Birmingham     | birminghxm     | Nottingham
      EDIT_DISTANCE    | Part 00123     | Prt 00123      | Part 00124
      EDIT_DISTANCE    | DE             | de             | DK
      DOUBLE_METAPHONE | John Smith     | Jon Smyth      | John Smart
      COLOGNE          | Müller 1       | Mueller 1      | Müller 2
      BEIDER_MORSE     | Schwarz        | Shvarts        | Weiss
      """)
  void joinsWhatIsAlikeUnderItsMostFrequentSpelling(
      Method method, String usual, String alike, String other) {
    assertThat(Clusters.among(Map.of(usual, 9L, alike, 2L, other, 1L), method, 2))
        .containsExactly(new Proposal(usual, Map.of(alike, 2L), List.of()));
  }

  @Test
  void valuesWithoutWordsAreNotAlike() {
    for (Method method : Method.values()) {
      assertThat(Clusters.among(Map.of("?", 1L, "-", 1L, "", 1L, "東京", 1L, "大阪", 1L), method, 2))
          .isEmpty();
    }
  }

  @Test
  void proposesTheNearestReferenceValueAndOwnsUpToTies() {
    Dataset towns = Trial.dataset("{\"t\":\"Bern\"}", "{\"t\":\"Bonn\"}", "{\"t\":\"New York\"}");
    List<Proposal> proposals =
        Clusters.towards(Map.of("Bern", 9L, "newyork", 3L, "Born", 1L, "Lima", 1L), towns, "t", 2);
    assertThat(proposals)
        .containsExactly(
            new Proposal("New York", Map.of("newyork", 3L), List.of()),
            new Proposal("Bern", Map.of("Born", 1L), List.of("Bonn")));
    assertThat(
            Trial.run(
                    "- " + StepText.of(Proposal.step("t", proposals.subList(0, 1))),
                    "{\"t\":\"newyork\"}")
                .output)
        .containsExactly("{\"t\":\"New York\"}");
  }

  @Test
  void theIndexFindsJustWhatComparingEveryPairFinds() {
    Random random = new Random(1);
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(8), 'a', 'd')
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()))
            .limit(300)
            .distinct()
            .toList();
    SpellingIndex index = new SpellingIndex(texts.subList(0, 150));
    for (String text : texts) {
      for (int edits = 0; edits <= Limits.EDITS; edits++) {
        Map<String, Integer> expected = new HashMap<>();
        for (String other : texts.subList(0, 150)) {
          expected.put(other, new LevenshteinDistance(edits).apply(text, other));
        }
        expected.values().removeIf(distance -> distance < 0);
        assertThat(index.within(text, edits, false))
            .as("%s within %d", text, edits)
            .isEqualTo(expected);
      }
    }
  }
}
