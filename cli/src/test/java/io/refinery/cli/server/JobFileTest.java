package io.refinery.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.cli.terminal.CommandFailure;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.job.Job;
import io.refinery.contracts.report.Finding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFileTest {
  private static final String FLOW =
      "---\r\n# Cleans.\r\nname: clean\r\ndescription: |\r\n  Two\r\n\r\n  lines\r\nsource: {file: in.csv}\r\nsteps: [{op: trimm}]";

  @TempDir private Path folder;

  private JobFile load(String text) throws IOException {
    Files.writeString(folder.resolve("flow.yaml"), FLOW);
    return JobFile.load(Files.writeString(folder.resolve("job.yaml"), text));
  }

  private static String renderAt(JobFile job, String word) {
    int start = job.text().indexOf(word);
    Problem problem = new Problem(new Span(start, start + word.length()), "wrong", null);
    return job.render(Finding.in(job.text(), List.of(problem)));
  }

  @Test
  void takesInTheFlowsFileAndShowsFindingsWhereTheyWereWritten() throws IOException {
    JobFile job = load("name: nightly\nflow: flow.yaml # beside this one\nschedule: often\n");

    assertThat(Job.parse(job.text()).flow().node().value())
        .isEqualTo(Documents.parse(FLOW).value());
    assertThat(renderAt(job, "trimm")).contains("flow.yaml:9:14: wrong");
    assertThat(renderAt(job, "often")).contains("job.yaml:3:11: wrong");
  }

  @Test
  void aFlowByItselfIsAJobOfItsNameAndProject() throws IOException {
    JobFile job = load(FLOW + "\nproject: shop");

    assertThat(Job.parse(job.text()).name()).isEqualTo("clean");
    assertThat(job.project()).isEqualTo("shop");
    assertThat(renderAt(job, "trimm")).contains("job.yaml:9:14: wrong");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flow: flow.yaml              | a job needs a name
          {name: a, flow: flow.yaml}   | write the flow here
          name: a\\nflow: missing.yaml | missing.yaml cannot be read
          """)
  void refusesWhatItCannotPutTogether(String text, String message) {
    assertThatThrownBy(() -> load(text.translateEscapes()))
        .isInstanceOf(CommandFailure.class)
        .hasMessageContaining(message);
  }
}
