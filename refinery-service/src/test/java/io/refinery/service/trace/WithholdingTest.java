package io.refinery.service.trace;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.report.TraceReport;
import io.refinery.contracts.report.TraceReport.TraceStep;
import io.refinery.engine.privacy.HiddenColumns;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class WithholdingTest {
  private static final String RECORD =
      "{\"user\":{\"E-Mail\":\"ann@example.com\",\"pin\":12},\"note\":\"to ANN@example.com\",\"qty\":\"five\"}";

  @Test
  void aHiddenValueIsTakenOutWhereverItShows() {
    TraceReport trace = withheld(RECORD, "\"five\" is not an integer");

    assertThat(trace.record())
        .isEqualTo(
            "{\"user\":{\"E-Mail\":\"(hidden)\",\"pin\":\"(hidden)\"},\"note\":\"(hidden)\",\"qty\":\"five\"}");
    assertThat(trace.key()).isEqualTo("(hidden)");
    assertThat(trace.reason()).isEqualTo("\"five\" is not an integer");
  }

  @Test
  void aReasonIsWithheldIfItQuotesAPartOrAShortValue() {
    assertThat(withheld(RECORD, "\"ann@ex…\" is not a date").reason())
        .isEqualTo(HiddenColumns.WITHHELD);
    assertThat(withheld(RECORD, "12 is too small").reason()).isEqualTo(HiddenColumns.WITHHELD);
  }

  @Test
  void nothingIsShownOfARecordThatCannotBeRead() {
    assertThat(withheld("\"{email: ann@example.com\"", "ann@example.com").toString())
        .doesNotContain("ann");
  }

  private static TraceReport withheld(String record, String reason) {
    TraceStep step = new TraceStep("check", "", "rejected", reason, List.of());
    return new TraceRedactor(List.of("user.email", "user.pin"))
        .applyTo(
            new TraceReport(
                "in/0/0",
                1,
                List.of(step),
                "rejected",
                "check",
                reason,
                "id:ann@example.com",
                record,
                Map.of(),
                List.of(),
                List.of(),
                List.of()),
            Set.of());
  }
}
