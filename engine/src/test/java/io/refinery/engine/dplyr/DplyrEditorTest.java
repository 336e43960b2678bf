package io.refinery.engine.dplyr;

import static org.assertj.core.api.Assertions.assertThat;

import io.refinery.contracts.document.Span;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.expression.Completion;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DplyrEditorTest {
  private final DplyrEditor editor =
      new DplyrEditor(
          new RowSchema(
              List.of(new Column("qty", Type.INTEGER), new Column("Unit Price", Type.DECIMAL)),
              RowSchema.Extent.NAMED),
          Environment.bounded(Datasets.of(Map.of("price-list", Trial.dataset("{\"qty\":1}")))),
          List.of("price-list"));

  private List<String> offers(String text) {
    return editor.complete(text, text.length()).stream().map(Completion::insert).toList();
  }

  @Test
  void offersWhatFitsAtTheCursor() {
    assertThat(offers("fil")).startsWith("filter(");
    assertThat(offers("filter(qty > 1) ")).containsExactly("%>% ");
    assertThat(offers("filter(qty > 1) |> arr")).startsWith("arrange(");
    assertThat(offers("filter(`Un")).startsWith("`Unit Price`");
    assertThat(offers("select(sta")).containsExactly("starts_with(");
    assertThat(offers("summarise(m = mean(qty, na")).startsWith("na.rm = ");
    assertThat(offers("left_join(")).containsExactly("`price-list`");
    assertThat(offers("filter(qty == 'q")).isEmpty();
    assertThat(offers("filter( # q")).isEmpty();
    assertThat(editor.complete("filter(qt > 1)", 9).get(0).span()).isEqualTo(new Span(7, 9));
  }

  @Test
  void offersTheColumnsThatEarlierVerbsLeave() {
    assertThat(offers("transmute(total = qty * 2) %>% filter("))
        .startsWith("total")
        .doesNotContain("qty");
  }

  @Test
  void everyTemplateIsSoundOnceItIsFilledIn() {
    Map<String, String> blanks =
        Map.of(
            "columns",
            "qty",
            "column",
            "qty",
            "old",
            "qty",
            "value",
            "1",
            "condition",
            "TRUE",
            "dataset",
            "`price-list`",
            "function",
            "abs");
    assertThat(DplyrEditor.templates())
        .hasSizeGreaterThan(40)
        .allSatisfy(
            template -> {
              String code = template.code().replaceAll("\\$\\{(n|size|share|from|to)}", "1");
              for (Map.Entry<String, String> blank : blanks.entrySet()) {
                code = code.replace("${" + blank.getKey() + "}", blank.getValue());
              }
              assertThat(editor.check(code.replaceAll("\\$\\{|}", "")).problems())
                  .as(code)
                  .isEmpty();
            });
  }

  @Test
  void theManualNamesEveryVerbAndFunction() throws IOException {
    String manual = Files.readString(Path.of("../docs/reference/dplyr-subset.md"));
    Stream.concat(Subset.VERBS.keySet().stream(), Subset.FUNCTIONS.keySet().stream())
        .map(
            name ->
                name.replaceAll("_(all|at|if)$", "").equals(name)
                        || Subset.FUNCTIONS.containsKey(name)
                    ? name
                    : name.substring(name.lastIndexOf('_')))
        .forEach(name -> assertThat(manual).contains("`" + name + "`"));
  }
}
