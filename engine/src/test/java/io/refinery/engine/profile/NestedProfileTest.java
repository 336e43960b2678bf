package io.refinery.engine.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.DriftReport;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.engine.Trial;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.ColumnSample;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Column;
import io.refinery.engine.step.StepText;
import io.refinery.engine.suggestion.Suggestion;
import io.refinery.engine.suggestion.Suggestions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NestedProfileTest {
  @Test
  void theFieldsOfItemsAreCountedAmongTheItems() {
    ProfileReport report =
        profile(
                "{'l':[{'n':1,'to':'a@example.com'},{'n':5}],'id':1}",
                "{'l':[],'id':2}",
                "{'l':[{'n':3,'to':'b@example.com'}],'id':3}")
            .report(ProfileLevel.ADVANCED);

    assertThat(report.columns())
        .extracting(ColumnProfile::name, ColumnProfile::values, ColumnProfile::nulls)
        .containsExactly(
            tuple("l", 3L, 0L),
            tuple("l[*]", 3L, 0L),
            tuple("l[*].n", 3L, 0L),
            tuple("l[*].to", 2L, 1L),
            tuple("id", 3L, 0L));
    assertThat(report.column("l[*].n").mean()).isEqualTo(3);
    assertThat(report.column("l[*].to").meaning()).isEqualTo("email");
    assertThat(report.candidateKeys()).contains("id").doesNotContain("l[*].n");
  }

  @Test
  void driftSeesIntoItemsButNotIntoEmptyLists() {
    Profile before = profile("{'l':[{'a':1},{'a':1}]}");
    DriftReport drift = Drift.between(before, profile("{'l':[{'a':1},{'b':1}]}"));

    assertThat(drift.newColumns()).containsExactly("l[*].b");
    assertThat(Drift.between(before, profile("{'l':[]}")).vanishedColumns()).isEmpty();
  }

  @Test
  void theChecksAndSuggestionsForItemsAreStepsThatRun() {
    String[] records =
        IntStream.range(0, 30)
            .mapToObj(i -> json("{'l':[{'n':%d,'to':'a%d@example.com'},null]}".formatted(i % 7, i)))
            .toArray(String[]::new);
    List<SuggestedCheck> checks =
        Checks.from(profile(records).report(ProfileLevel.ADVANCED), false);

    assertThat(checks).extracting(SuggestedCheck::column).contains("l[*].n", "l[*].to");
    assertThat(checks)
        .allSatisfy(
            check -> assertThat(Trial.run("- " + check.step(), records).output).hasSize(30));

    ColumnSample sample = ColumnSample.of(new Column("l[*].n", Type.ANY), Trial.rows(records));
    Suggestion keep =
        Suggestions.forCell(sample, Cell.of(6L), Meanings.BUILT_IN).stream()
            .filter(each -> each.title().startsWith("Keep only"))
            .findFirst()
            .orElseThrow();
    assertThat(Trial.run("- " + StepText.of(keep.step()), records).output).hasSize(4);
  }

  private static Profile profile(String... records) {
    return Profile.of(
        ProfileLevel.ADVANCED,
        Trial.rows(Stream.of(records).map(NestedProfileTest::json).toArray(String[]::new)));
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
