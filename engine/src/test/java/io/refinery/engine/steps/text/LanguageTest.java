package io.refinery.engine.steps.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LanguageTest {
  @ParameterizedTest
  @EnumSource
  void hasAListOfWordsWithoutComments(Language language) {
    assertThat(language.stopWords())
        .hasSizeGreaterThan(50)
        .allMatch(word -> word.matches("[\\p{L}\\p{M}'·.-]+"));
  }
}
