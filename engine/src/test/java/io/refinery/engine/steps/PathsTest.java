package io.refinery.engine.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.Limits;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.Trial;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dataset.Datasets;
import io.refinery.engine.inference.ContentsSurvey;
import io.refinery.engine.plan.Reject;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.ListWork;
import io.refinery.engine.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON is written with single quotes here. Each flow runs as on a file, and as on a topic. */
class PathsTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {op: trim, column: u.a} | {'u':{'n':1e5,'a':' x','t':'\\u00e9','o':{'z':-0}},'k':1E2} | {'u':{'n':1e5,'a':'x','t':'\\u00e9','o':{'z':-0}},'k':1E2}
      {op: trim, column: u.a} | { 'u' : { 'o' : [ 1 , 'a b' ] , 'a' : ' x' } } | {'u':{'o':[1,'a b'],'a':'x'}}
      {op: trim, column: U.A} | {'u':{'a':' x'}} | {'u':{'a':'x'}}
      {op: trim, column: u.a} | {'u':{'a':' x'},'u.a':' y'} | {'u':{'a':' x'},'u.a':'y'}
      {op: trim, column: u.app.io/name} | {'u':{'app.io/name':' x'}} | {'u':{'app.io/name':'x'}}
      {op: drop, column: u.a} | {'u':{'a':1,'b':2,'a':3}} | {'u':{'b':2}}
      {op: mask, column: 'tags[*]', keep_end: 1} | {'tags':['abc',null,'de']} | {'tags':['**c',null,'*e']}
      {op: mask, column: 'm[*][*]', width: 1} | {'m':[['abc'],[]],'M':'x'} | {'m':[['*'],[]],'M':'*'}
      {op: mask, column: 'tags[*]', width: 1, into: t} | {'tags':['a','b']} | {'tags':['a','b'],'t':['*','*']}
      {op: drop, column: u.a} | {'u':{'a':1},'k':1} | {'u':{},'k':1}
      {op: drop, columns: ['l[0]', 'l[-1]']} | {'l':[1,2,3]} | {'l':[2]}
      {op: drop, columns: [k, 'l[*].a', 'm[*].b']} | {'k':1,'l':[{'a':1,'b':2}],'m':[{'a':1,'b':2},null]} | {'l':[{'b':2}],'m':[{'a':1},null]}
      {op: select, columns: ['l[*].b', u.o.y, k]} | {'k':1,'x':0,'u':{'a':1,'o':{'x':1,'y':2}},'l':[{'a':1,'b':2},{'a':3}]} | {'l':[{'b':2},{}],'u':{'o':{'y':2}},'k':1}
      {op: select, columns: ['l[1].b']} | {'l':[{'b':1},{'a':2,'b':3}]} | {'l':[{'b':3}]}
      {op: rename, names: {u.a: b, u.b: a, k: j}} | {'u':{'a':1,'b':2},'k':3} | {'u':{'b':1,'a':2},'j':3}
      {op: rename, names: {'l[*].a': b, k: j, j: k}} | {'l':[{'a':1},{'a':2}],'k':3,'j':4} | {'l':[{'b':1},{'b':2}],'j':3,'k':4}
      {op: rename, column: k, to: u.o.k} | {'u':{'a':1},'k':1e3} | {'u':{'o':{'k':1e3},'a':1}}
      {op: rename, column: u.firstName, style: snake_case} | {'u':{'firstName':1}} | {'u':{'first_name':1}}
      {op: move, column: u.b, to: start} | {'k':1,'u':{'a':1,'b':2}} | {'k':1,'u':{'b':2,'a':1}}
      {op: copy, column: u.a, into: a} | {'u':{'a':1.0e1}} | {'u':{'a':1.0e1},'a':1.0e1}
      {op: copy, column: k, into: 'l[*].k'} | {'k':1,'l':[{},{'a':2}]} | {'k':1,'l':[{'k':1},{'a':2,'k':1}]}
      {op: trim, column: 'l[*].a', into: all} | {'l':[{'a':' x'},{},{'a':'y '}]} | {'l':[{'a':' x'},{},{'a':'y '}],'all':['x',null,'y']}
      {op: trim, column: 'l[*].m[*]', into: all} | {'l':[{'m':[' x']},{'m':[]},{'m':['y ']}]} | {'l':[{'m':[' x']},{'m':[]},{'m':['y ']}],'all':['x','y']}
      {op: trim, columns: [k, 'l[*]', 'm[*][*]']} | {'k':' a','l':[' b',1.0e0],'m':[[' c'],[]]} | {'k':'a','l':['b',1.0e0],'m':[['c'],[]]}
      {op: convert, column: 'l[*].n', to: integer, on_error: clear} | {'l':[{'n':'1'},{'n':'x'}]} | {'l':[{'n':1},{'n':null}]}
      {op: formula, column: u.o.p, expression: 1} | {'u':{}} | {'u':{'o':{'p':1}}}
      {op: formula, column: k.usd, expression: k * 2} | {'k':2} | {'k':2,'k.usd':4}
      {op: formula, column: 'l[*].t', expression: 'l[*].q * k'} | {'k':2,'l':[{'q':1},{'q':3}]} | {'k':2,'l':[{'q':1,'t':2},{'q':3,'t':6}]}
      {op: formula, column: 'l[*].q', expression: '$col / list_sum(l[*].q)'} | {'l':[{'q':1},{'q':3}]} | {'l':[{'q':0.25},{'q':0.75}]}
      {op: formula, column: 'l[*].t', expression: 'list_sum(l[*].m[*].q)'} | {'l':[{'m':[{'q':1},{'q':2}]},{'m':[]}]} | {'l':[{'m':[{'q':1},{'q':2}],'t':3},{'m':[],'t':0}]}
      {op: flatten, column: u.o} | {'u':{'o':{'x':1},'a':2}} | {'u':{'o_x':1,'a':2}}
      {op: nest, columns: [u.x, u.y], into: u.at} | {'u':{'x':1,'a':2,'y':3}} | {'u':{'at':{'x':1,'y':3},'a':2}}
      {op: split_email, column: 'l[*]'} | {'l':['a@b.example']} | {'l':['a@b.example'],'l_user':['a'],'l_domain':['b.example']}
      {op: drop, column: u.a, if: u.b > 1} | {'u':{'a':1,'b':2}} | {'u':{'b':2}}
      {op: lag, column: u.a} | {'u':{'a':1e1}} | {'u':{'a':1e1,'a_lag':null}}
      {op: mask, column: u.a, width: 1} | {'u':{'a':'x','n':1e5}} | {'u':{'a':'*','n':1e5}}
      {op: mask, column: 'l[*].a', into: 'l[*].b'} | {'l':[{'a':'xy'}]} | {'l':[{'a':'xy','b':'**'}]}
      {op: mask, column: u.a, into: u.b} | {'u':{'a':'xy'}} | {'u':{'a':'xy','b':'**'}}
      """)
  void aStepChangesWhatItsPathsLeadToAndNothingElse(String step, String input, String output) {
    assertThat(run("- " + step, input).output).containsExactly(json(output));
  }

  @Test
  void aPathThatLeadsNowhereLeavesItsRecordAlone() {
    String[] records = {
      "{'u':null}",
      "{'u':'text'}",
      "{'u':{'l':null}}",
      "{'u':{'l':[null,5]}}",
      "{'k':1}",
      "{'u':{'l':[{'a':' x'}]}}"
    };
    Trial trial = run("- {op: trim, columns: ['u.l[*].a', 'u.l[0].a']}", records);

    assertThat(trial.output.subList(0, 5))
        .containsExactlyElementsOf(Stream.of(records).limit(5).map(PathsTest::json).toList());
  }

  @Test
  void aNullObjectIsMadeOnlyForAValue() {
    String[] records = {"{'u':{'a':1}}", "{'u':null}"};

    assertThat(run("- {op: formula, column: u.b, expression: u.a * 2}", records).output)
        .last()
        .isEqualTo(json("{'u':null}"));
    assertThat(run("- {op: fill_missing, column: u.a, value: 0}", records).output)
        .last()
        .isEqualTo(json("{'u':{'a':0}}"));
  }

  @Test
  void aRejectNamesThePathAndCostsOnlyItsRecord() {
    Trial trial =
        run(
            "- {op: convert, column: 'l[*].n', to: integer}",
            "{'l':[{'n':'1'},{'n':'x'}]}",
            "{'l':{'n':'2'}}",
            "{'l':[]}");

    assertThat(trial.rejects)
        .containsExactly(
            new Reject("convert", "l[*].n", "\"x\" is not an integer"),
            new Reject("convert", "l", "{\"n\":\"2\"} is not a list"));
    assertThat(trial.output).containsExactly(json("{'l':[]}"));
  }

  @Test
  void aValueWithNoPlaceToGoRejectsItsRecord() {
    assertThat(
            run(
                    "- {op: copy, column: k, into: u.o.k}",
                    "{'k':1,'u':{'o':5}}",
                    "{'k':1,'u':{'o':{}}}")
                .reasons())
        .containsExactly("5 is not an object, so it can be given no field");
    assertThat(run("- {op: rename, column: k, to: 'l[1].k'}", "{'k':1,'l':[{}]}").reasons())
        .containsExactly("there is no item [1] to write to");
  }

  @Test
  void laterStepsFindWhatEarlierOnesMadeInside() {
    String steps =
        """
        - {op: select, columns: [u.a, u.b, 'l[*].n']}
        - {op: rename, column: u.a, to: c}
        - {op: change_case, column: u.c, to: upper}
        - {op: explode, column: l}
        - {op: sort, by: -l.n}
        - {op: formula, column: k, expression: size(u) + l.n}
        """;

    assertThat(run(steps, "{'u':{'a':'x','b':1e1,'z':0},'l':[{'n':1,'z':0},{'n':2}]}").output)
        .containsExactly(
            json("{'u':{'c':'X','b':1e1},'l':{'n':2},'k':4}"),
            json("{'u':{'c':'X','b':1e1},'l':{'n':1},'k':3}"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {op: trim, column: user.emial} | did you mean "user.email"?
      {op: trim, column: usre.email} | did you mean "user.email"?
      {op: trim, column: 'items[*].pirce'} | did you mean "items[*].price"?
      {op: trim, column: items.price} | write "items[*].price" for every item
      {op: trim, column: user.email.host} | put parse_json above this step
      {op: round, column: user.email} | "user.email" is text, not a number
      {op: copy, column: user.email, into: user.id} | there is already a column "user.id"
      {op: drop, columns: [user, user.id]} | changes both "user" and something inside it
      {op: formula, columns: [x, 'items[*].y'], expression: 1} | cannot change "x" once for each item of "items"
      {op: fill_missing, columns: ['items[*].price', user.id], carry: previous} | both to every item
      {op: formula, column: x, expression: user.emial} | did you mean "email"?
      {op: formula, column: x, expression: 'map(items, i -> i.pirce)'} | did you mean "price"?
      {op: formula, column: x, expression: 'map(items, i -> i.sku * 2)'} | i.sku is text, but a number is needed
      {op: formula, column: x, expression: 'filter(items, i -> i.price)'} | true or false is needed
      {op: formula, column: x, expression: 'list_sum(items[*].sku)'} | each item of items[*].sku is text
      {op: formula, column: x, expression: 'items[*].price * 2'} | is a list, but a number is needed
      {op: formula, column: x, expression: 'items.price'} | write items[*].price
      """)
  void whatTheInputShowsToBeWrongIsRefused(String step, String message) {
    assertThatThrownBy(
            () ->
                surveyed(
                    "- " + step,
                    json("{'user':{'id':1,'email':'a'},'items':[{'sku':'a','price':2}]}")))
        .isInstanceOfSatisfying(
            Refusal.class,
            refusal ->
                assertThat(refusal.render("flow.yaml", Trial.flow("- " + step))).contains(message));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {op: running, values: {'l[*].t': 'sum(l[*].n) + k'}} | [[2,5],[11,null]]
      {op: running, by: k, values: {'l[*].t': 'sum(l[*].n)'}} | [[1,4],[5,null]]
      {op: running, by: 'l[*].s', values: {'l[*].t': 'sum(l[*].n)'}} | [[1,3],[6,null]]
      {op: running, order: '-l[*].n', values: {'l[*].t': 'sum(l[*].n)'}} | [[9,8],[5,null]]
      {op: scale, column: 'l[*].n', fit: range, into: 'l[*].t'} | [[0,0.5],[1,null]]
      """)
  void itemsStandForRowsAndThoseOfARejectedRecordDoNotCount(String step, String written) {
    Trial trial =
        run(
            "- "
                + step
                + "\n- {op: formula, column: t, expression: 'l[*].t'}\n- {op: select, columns: [t]}",
            "{'k':1,'l':[{'s':'a','n':1},{'s':'b','n':3}]}",
            "{'k':1,'l':[{'s':'a','n':100},{'s':'a','n':true}]}",
            "{'k':1,'l':[{'s':'a','n':100},7]}",
            "{'k':2,'l':[{'s':'a','n':5},null]}");

    assertThat(trial.output.toString().replaceAll("\\{\"t\":|}| ", "")).isEqualTo(written);
    assertThat(trial.rejects).hasSize(2);
  }

  @Test
  void eachRecordSaysWhetherANameIsItsColumnOrAPath() {
    assertThat(run("- {op: drop, column: u.a}", "{'u':{'a':1}}", "{'u':{'a':1},'u.a':2}").output)
        .containsExactly(json("{'u':{}}"), json("{'u':{'a':1}}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "{op: join, dataset: d, keys: {c: k.code}, columns: [v.name]} | {'c':'NO','name':'Norway'}",
        "{op: validate, column: c, dataset: d, key: k.code} | {'c':'NO'}",
        "{op: join, dataset: d, type: right, keys: {c: v.name}, columns: [k.code]} | {'c':'Norway','code':'NO'}"
      })
  void aDatasetsColumnMayBeAPath(String step, String output) {
    Dataset lands = Trial.dataset(json("{'k':{'code':'NO'},'v':{'name':'Norway'}}"));

    assertThat(
            Trial.run(
                    Trial.flow("- " + step),
                    RowSchema.UNKNOWN,
                    Datasets.of(Map.of("d", lands)),
                    json("{'c':'NO'}"))
                .output)
        .containsExactly(json(output));
  }

  @Test
  void aTablesKeyCannotBeAField() {
    String flow =
        "{name: f, source: {file: in.jsonl}, targets: [{connection: db, table: t, mode: upsert, keys: [u.id]}]}";
    RowSchema known = new RowSchema(List.of(new Column("u", Type.OBJECT)), RowSchema.Extent.NAMED);

    assertThatThrownBy(() -> Trial.run(flow, known, Datasets.of(Map.of())))
        .hasMessageContaining("a field inside one");
  }

  @Test
  void theSchemaFollowsWhatStepsDoInside() {
    String steps =
        """
        - {op: convert, column: 'l[*].n', to: integer}
        - {op: rename, column: u.a, to: b}
        - {op: drop, column: u.z}
        - {op: formula, column: u.sum, expression: 'list_sum(l[*].n)'}
        - {op: mask, column: u.id}
        """;
    RowSchema after =
        surveyed(steps, json("{'u':{'id':7,'a':'x','z':0},'l':[{'n':'1'}]}")).plan.rowSchema();

    assertThat(after.paths().stream().map(column -> column.name() + " " + column.type()))
        .containsExactly(
            "u object",
            "u.id string",
            "u.b string",
            "u.sum integer",
            "l list",
            "l[*] object",
            "l[*].n integer");
  }

  @Test
  void loopsInsideLoopsStopAtTheLimit() {
    String record = "{'l':[" + "1,".repeat(5_000) + "1]}";

    for (String step :
        List.of(
            "{op: filter, keep: 'any(l, a -> try(any(l, b -> a > b)))'}",
            "{op: formula, column: 'l[*]', expression: 'if(contains(l, 1), 2, 3)'}")) {
      assertThat(Trial.run("- " + step, json(record)).reasons())
          .containsExactly(ListWork.TOO_MUCH.reason());
    }
  }

  @Test
  void stepsCannotBuildWhatNoRecordMayHold() {
    assertThat(
            run("- {op: formula, column: k, expression: '[k]'}\n".repeat(Limits.NESTING), "{'k':1}")
                .reasons())
        .containsExactly("the record would be nested more than 100 levels deep");
    assertThat(
            run(
                    "- {op: formula, column: k, expression: '[k, k]'}\n".repeat(40),
                    "{'k':'" + "x".repeat(10_000) + "'}")
                .reasons())
        .containsExactly("the value would be larger than the limit of 16 MiB");
  }

  private static Trial run(String steps, String... records) {
    String[] input = Stream.of(records).map(PathsTest::json).toArray(String[]::new);
    Trial unseen = Trial.run(steps, input);
    Trial surveyed = surveyed(steps, input);
    assertThat(surveyed.output).isEqualTo(unseen.output);
    assertThat(surveyed.rejects).isEqualTo(unseen.rejects);
    return unseen;
  }

  private static Trial surveyed(String steps, String... input) {
    ContentsSurvey survey = new ContentsSurvey();
    Map<String, Column> columns = new LinkedHashMap<>();
    for (Row row : Trial.rows(input)) {
      row.toObject()
          .forEach(
              (name, value) -> {
                survey.add(name, value);
                columns.merge(name, new Column(name, Values.typeOf(value)), Column::or);
              });
    }
    RowSchema known = new RowSchema(List.copyOf(columns.values()), RowSchema.Extent.COMPLETE);
    return Trial.run(
        Trial.flow(steps),
        survey.describe(known, RowSchema.Extent.COMPLETE),
        Datasets.of(Map.of()),
        input);
  }

  private static String json(String text) {
    return text.replace('\'', '"');
  }
}
