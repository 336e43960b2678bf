package io.refinery.system.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.system.manual.Guide.Command;
import io.refinery.system.manual.Guide.Save;
import org.junit.jupiter.api.Test;

class GuideTest {
  @Test
  void aPageGivesItsFilesAndCommandsInOrder() {
    String page =
        """
        Save this as `a.csv`:

        ```csv
        id
        ```

        ```sh
        $ not run
        ```

        ```console
        $ touch b
        $ cat a.csv
        id
        ```
        """;

    assertThat(Guide.parse("page", page).instructions())
        .containsExactly(
            new Save("a.csv", "id\n"),
            new Command("touch b", ""),
            new Command("cat a.csv", "id\n"));
  }

  @Test
  void outputMustBeAsShownExceptAtAnEllipsis() {
    Command command = new Command("refinery run", "3 in,  2 out in … s\n");

    assertThat(command.accepts(0, "3 in, 2 out in 0.4 s\n")).isTrue();
    assertThat(command.accepts(0, "3 in, 1 out in 0.4 s\n")).isFalse();
    assertThat(command.accepts(0, "warning\n3 in, 2 out in 0.4 s\n")).isFalse();
  }

  @Test
  void aCommandMustSucceedUnlessThePageSaysThatItIsRefused() {
    assertThat(new Command("refinery run", "").accepts(1, "")).isFalse();
    assertThat(new Command("refinery run", "no\n").accepts(2, "no\n")).isFalse();
    assertThat(new Command("refinery run   # is refused", "no\n").accepts(2, "no\n")).isTrue();
    assertThat(new Command("refinery run   # is refused", "no\n").accepts(0, "no\n")).isFalse();
  }
}
