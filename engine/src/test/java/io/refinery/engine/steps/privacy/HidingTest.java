package io.refinery.engine.steps.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HidingTest {
  private static final String MASK_EMAIL = "- {op: mask, column: email, width: 1}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          email          | {'email':'a','Email':'b','E-MAIL':'c','n':1.50}  | {'email':'*','Email':'*','E-MAIL':'*','n':1.50}
          user_id        | {'userId':7}                                     | {'userId':'*'}
          user.email     | {'user':{'email':'a','EMAIL':'b','n':1.50}}      | {'user':{'email':'*','EMAIL':'*','n':1.50}}
          user.email     | {'user.email':'a','User':{'email':'b'}}          | {'user.email':'*','User':{'email':'*'}}
          user.email     | {'user':[{'email':'a'},{'email':null}]}          | {'user':[{'email':'*'},{'email':null}]}
          user.email     | {'user':null}                                    | {'user':null}
          items[*].email | {'items':[{'email':'a'},null,{'email':'b'}]}     | {'items':[{'email':'*'},null,{'email':'*'}]}
          items[*].email | {'items':{'email':'a'}}                          | {'items':{'email':'*'}}
          tags[-1]       | {'tags':['a','b']}                               | {'tags':['a','*']}
          """)
  void hidesEverySpellingAlongAPathAndKeepsTheShape(String column, String row, String hidden) {
    assertThat(output(run("- {op: mask, column: '" + column + "', width: 1}", row)))
        .containsExactly(hidden);
  }

  @Test
  void hidesTheSpellingThatARenameLeftBehind() {
    String steps = "- {op: rename, column: email, to: contact}\n- {op: mask, column: contact}";

    assertThat(output(run(steps, "{'email':'ab','Email':'cd'}")))
        .containsExactly("{'contact':'**','Email':'**'}");
  }

  @Test
  void leavesACopyAndTheOriginalOfIntoToTheUser() {
    assertThat(
            output(
                run(
                    "- {op: copy, column: email, into: e_mail}\n" + MASK_EMAIL,
                    "{'email':'kim@example.org'}")))
        .containsExactly("{'email':'*','e_mail':'kim@example.org'}");
    assertThat(
            output(
                run(
                    "- {op: mask, columns: [a, 'b[*].c'], into: [x, y], width: 1}",
                    "{'a':'kim','b':[{'c':1},{'c':2}]}")))
        .containsExactly("{'a':'kim','b':[{'c':1},{'c':2}],'x':'*','y':['*','*']}");
  }

  @Test
  void rejectsARecordThatLacksTheColumnAndBringsALikeFieldButPassesOtherNewFields() {
    Trial trial =
        run(
            MASK_EMAIL + "\n- {op: mask, column: ssn, width: 1}",
            "{'email':'kim@example.org','ssn':'078-05-1120','sender':'shop@example.com'}",
            "{'email_address':'unknown'}",
            "{'emial':'x'}",
            "{'email':'','mail':'x'}",
            "{'email':null,'reach':{'at':'lee@example.org'}}",
            "{'email':'x','national':'219-09-9999'}",
            "{'sender':'shop@example.com','colour':'red','email_verified':true}");

    assertThat(trial.reasons())
        .hasSize(5)
        .allMatch(reason -> reason.contains("looks like it"))
        .noneMatch(reason -> reason.contains("lee@") || reason.contains("9999"));
    assertThat(output(trial))
        .endsWith("{'sender':'shop@example.com','colour':'red','email_verified':true}");
  }

  @Test
  void rejectsARecordOfWhichOneItemHasTheNewNameEvenWhereErrorsAreCleared() {
    Trial trial =
        run(
            "- {op: mask, column: 'to[*].email', on_error: clear}",
            "{'to':[{'email':'kim@example.org'},{'address':'lee@example.org'}]}");

    assertThat(trial.reasons()).singleElement().asString().contains("\"to.address\"");
  }

  @Test
  void passesALikeFieldThatTheFlowDeclaresOrDrops() {
    String flow =
        "{name: a, source: {file: f, columns: {reply_email: string}}, steps: [%s, %s]}"
            .formatted(MASK_EMAIL.substring(2), "{op: drop, column: old_email}");

    assertThat(
            output(
                Trial.run(
                    flow,
                    RowSchema.UNKNOWN,
                    Datasets.of(Map.of()),
                    "{\"reply_email\":\"a@b.example\",\"old_email\":\"c@d.example\"}")))
        .containsExactly("{'reply_email':'a@b.example'}");
  }

  @Test
  void hidesANewFieldThatRepeatsTheValueButNoShortValueThatIsEqualByChance() {
    assertThat(
            output(
                run(
                    "- {op: mask, columns: [email, age], width: 1}",
                    "{'email':'kim@example.org','login':'KIM@example.org','note':'ask kim@example.org now','age':7,'qty':7}")))
        .containsExactly("{'email':'*','login':'*','note':'ask * now','age':'*','qty':7}");
  }

  @ParameterizedTest
  @CsvSource({
    "0, deprecated, 1",
    "0, deprecated, 50",
    "1, old@example.org, 1",
    "1200, old@example.org, 1",
    "30, old@example.org, 2"
  })
  void oddRecordsDoNotMakeALikeFieldTrusted(int usual, String oddValue, int odd) {
    String plain = "{'email':'kim@example.org'}";
    List<String> rows = new ArrayList<>(Collections.nCopies(Math.min(usual, 500), plain));
    rows.addAll(
        Collections.nCopies(odd, "{'email':'" + oddValue + "','email_v2':'ann@example.com'}"));
    rows.addAll(Collections.nCopies(Math.max(usual - 500, 0), plain));
    rows.add("{'email_v2':'bob@example.com'}");
    rows.add("{'email':'bob@example.com','email_v2':'bob@example.com'}");

    Trial trial = run(MASK_EMAIL, rows.toArray(String[]::new));

    assertThat(trial.reasons()).singleElement().asString().contains("\"email_v2\" looks like it");
    assertThat(output(trial)).noneMatch(row -> row.contains("bob@"));
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "1, 1200", "4, 20", "4, 1200"})
  void passesALikeFieldThatIsUsualBesideTheColumn(int oneIn, int records) {
    String support = "'support_email':'help@example.com'";
    List<String> rows = new ArrayList<>();
    for (int n = 1; n <= records; n++) {
      rows.add("{'email':'kim@example.org'" + (n % oneIn == 0 ? "," + support : "") + "}");
    }
    rows.add("{" + support + "}");

    assertThat(output(run(MASK_EMAIL, rows.toArray(String[]::new)))).endsWith("{" + support + "}");
  }

  @Test
  void oneAddressAmongHiddenNamesDoesNotMakeTheAddressesBesideThemSuspect() {
    List<String> rows = new ArrayList<>(List.of("{'name':'kim@example.org'}"));
    for (int n = 0; n < 30; n++) {
      rows.add("{'name':'Person " + n + "','shop':'shop@example.com'}");
    }
    rows.add("{'shop':'shop@example.com'}");

    assertThat(output(run("- {op: mask, column: name}", rows.toArray(String[]::new))))
        .endsWith("{'shop':'shop@example.com'}");
  }

  @Test
  void hidesAValueInTheProseOfANewFieldButNoShortOneAndNoPartOfAWord() {
    Trial trial =
        run(
            "- {op: mask, column: name, width: 1}",
            "{'name':'Ann Smith','shop':'Ann Smith Ltd'}",
            "{'name':'Bob Jones','shop':'Bob Jones Ltd','letter':'Dear BOB JONES, hello'}",
            "{'name':'Bob Jones','letter':'Dear bob_jones'}",
            "{'name':'Will','a':'Will call'}",
            "{'name':'Robert','b':'At Robertson Road'}");

    assertThat(output(trial))
        .containsExactly(
            "{'name':'*','shop':'Ann Smith Ltd'}",
            "{'name':'*','shop':'Bob Jones Ltd','letter':'Dear *, hello'}",
            "{'name':'*','letter':'*'}",
            "{'name':'*','a':'Will call'}",
            "{'name':'*','b':'At Robertson Road'}");
  }

  @Test
  void looksIntoJsonThatAProducerHasWrittenAsText() {
    Trial trial =
        run(
            "- {op: mask, column: user.name, width: 1}",
            "{'user':{'name':'Kim Park'},'raw':'{\\'name\\':\\'Kim Park\\',\\'n\\':1}'}",
            "{'user':'{\\'name\\':\\'Lee Chan\\'}'}",
            "{'extra':'{\\'colour\\':\\'red\\'}'}");

    assertThat(trial.reasons()).singleElement().asString().contains("new field \"user\" looks");
    assertThat(output(trial))
        .containsExactly(
            "{'user':{'name':'*'},'raw':'{\\'name\\':\\'*\\',\\'n\\':1}'}",
            "{'extra':'{\\'colour\\':\\'red\\'}'}");
  }

  @Test
  void hidesAnAddressThatNamesAMemberButNoWordThatDoes() {
    Trial trial =
        run(
            "- {op: mask, columns: [email, job], width: 1}",
            "{'email':'kim@example.org','job':'editor','acl':[{'kim@example.org':true,'editor':1,'KIM@example.org':3}]}");

    assertThat(output(trial))
        .containsExactly("{'email':'*','job':'*','acl':[{'*':true,'editor':1,'*_2':3}]}");
  }

  @Test
  void aBlocksErrorHandlerGetsTheRowWithWhatTheCodeHidesHidden() {
    String flow =
        """
        name: a
        source: {file: f}
        blocks:
          - name: clean
            description: Cleans.
            technology: steps
            code: [{op: convert, column: n, to: integer}, {op: mask, column: email, width: 1}]
            handlers: {error: [{op: drop, column: n}]}
        steps: [{op: clean}]
        """;

    assertThat(
            output(
                Trial.run(
                    flow,
                    RowSchema.UNKNOWN,
                    Datasets.of(Map.of()),
                    "{\"n\":\"x\",\"email\":\"a\"}")))
        .containsExactly("{'email':'*'}");
  }

  @Test
  void refusesAStepThatCanMatchNothing() {
    RowSchema sampled =
        new RowSchema(List.of(new Column("id", Type.ANY)), RowSchema.Extent.SAMPLED);

    assertThatThrownBy(() -> Trial.run(Trial.flow(MASK_EMAIL), sampled, Datasets.of(Map.of())))
        .hasMessageContaining("would hide nothing");
    assertThat(Trial.refusal("- {op: mask, column: user.email}", new Column("user", Type.STRING)))
        .contains("parse_json");
    assertThatThrownBy(
            () ->
                run("- {op: mask, column: user.ssn}", "{'user':{'id':1}}")
                    .plan
                    .hidden()
                    .requireMatched("record"))
        .hasMessageContaining("no record has \"user.ssn\"");
  }

  private static Trial run(String steps, String... rows) {
    return Trial.run(
        steps, Stream.of(rows).map(row -> row.replace('\'', '"')).toArray(String[]::new));
  }

  private static List<String> output(Trial trial) {
    return trial.output.stream().map(row -> row.replace('"', '\'')).toList();
  }
}
