package io.refinery.connectors.debezium;

import static io.refinery.connectors.debezium.Feed.DELETING;
import static io.refinery.connectors.debezium.Feed.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletesTest {
  private static final String LOWER = "{op: change_case, column: id, to: lower}";
  private static final String BY_EMAIL = TABLE.replace("[id]", "[email]");
  private static final String LOST = "the delete cannot find its row in t: ";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'Code':' AB '}",
        "{'Code':' AB ','qty':null}",
        "{'Code':' AB ','qty':'x'}",
        "null"
      })
  void aDeleteTakesOnlyWhatMakesItsKeyAndNoStepStopsIt(String before) {
    Feed feed =
        Feed.ofChanges(
            """
            {op: rename, style: snake_case}, {op: trim, columns: [name, code]},
            {op: convert, column: qty, to: integer, on_error: fail},
            {op: filter, keep: qty > 0}, {op: assert, column: code, expression: qty > 0},
            {op: validate, column: code, dataset: codes},
            {op: deduplicate, column: code, within: 1h},
            {op: copy, columns: [name, code], into: [label, id]},
            {op: change_case, columns: [label, id], to: lower},
            {op: formula, column: total, expression: 1 / qty}, {op: drop, column: code}""",
            DELETING.replace("}", ", when: total > 9}"));

    assertThat(feed.event("{'Code':' AB '}", "d", before, "null"))
        .containsExactly("delete {'id':'ab'}");
    assertThat(feed.send("{'Code':' AB '}", null)).containsExactly("delete {'id':'ab'}");
  }

  @Test
  void aHiddenKeyDeletesFromATableOnlyInItsHiddenForm() {
    String mask = "{op: mask, column: email, keep_start: 3, width: 1}";
    String row = "{'id':1,'email':'kim@example.org'}";
    Feed byEmail = Feed.ofRows(mask, Feed.TABLE.replace("[id]", "[email]"));
    Feed byId = Feed.ofRows(mask, Feed.TABLE);
    Feed changes = Feed.ofChanges(mask, Feed.TABLE.replace("[id]", "[email]"));
    byEmail.send("'kim@example.org'", row);
    byId.send("'kim@example.org'", row);

    assertThat(byEmail.send("'kim@example.org'", null)).containsExactly("delete {'email':'kim*'}");
    assertThat(changes.event("{'id':1}", "d", row, "null"))
        .containsExactly("delete {'email':'kim*'}");
    assertThat(byId.send("'kim@example.org'", null))
        .singleElement()
        .asString()
        .contains("cannot find its row")
        .doesNotContain("kim");
  }

  @Test
  void aTopicGetsTheKeyOfItsExpressionOrElseTheRecordsOwn() {
    Feed feed = Feed.ofChanges(LOWER, "{topic: a}, {topic: b, key: \"'k-' + id\"}");

    assertThat(feed.event("{'id':'A'}", "d", "{'id':'A'}", "null"))
        .containsExactly("delete null", "delete 'k-a'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",'email':null", ",'email':''", ",'email':0"})
  void aColumnThatPostgreSqlOnlyFilledInIsNeverTakenForTheKey(String email) {
    Feed feed = Feed.ofChanges("{op: fill_missing, column: email, value: none}", BY_EMAIL);

    for (String key : Arrays.asList("{'id':1}", null)) {
      assertThat(feed.event(key, "d", "{'id':1" + email + "}", "null"))
          .containsExactly(
              "rejected at target: "
                  + LOST
                  + "the key there needs 'email', which the delete does not hold");
    }
  }

  @Test
  void aWholeBeforeImageGivesAnyKeyAndItsTombstoneIsThenNoFault() {
    Feed feed = Feed.ofChanges("{op: fill_missing, column: email, value: none}", BY_EMAIL);

    assertThat(feed.event("{'id':0}", "d", "{'id':0,'email':'al@x','name':''}", "null"))
        .containsExactly("delete {'email':'al@x'}");
    assertThat(feed.send("{'id':0}", null)).containsExactly("filtered");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "''", "0", "false", "'1970-01-01T00:00:00Z'"})
  void aColumnsDefaultBesideAFillerDoesNotMakeItAKey(String filler) {
    Feed feed = Feed.ofChanges("", "{topic: out, key: code}");
    for (String key : Arrays.asList("{'id':1}", null)) {
      assertThat(
              feed.event(key, "d", "{'id':1,'code':%s,'status':'new'}".formatted(filler), "null"))
          .singleElement()
          .asString()
          .contains("rejected", "needs 'code'");
    }
  }

  @Test
  void aZeroIsAKeyOnlyWhereASchemaShowsThatTheWholeRowWasLogged() {
    Feed feed = Feed.ofChanges("", "{topic: out, key: line}");
    String delete =
        """
        {'schema':{'type':'struct','fields':[{'field':'before','type':'struct','fields':[
          {'field':'id','type':'int32'},{'field':'line','type':'int32'},
          {'field':'status','type':'string','default':'new'}]}]},
         'payload':{'op':'d','before':{'id':1,'line':0,'status':'%s'}}}""";

    assertThat(feed.send("{'id':1}", delete.formatted("paid"))).containsExactly("delete 0");
    assertThat(feed.send("{'id':1}", delete.formatted("new")).get(0)).startsWith("rejected");
  }

  @Test
  void aKeyThatAStepCannotCleanIsRejectedAtThatStep() {
    Feed feed = Feed.ofChanges("{op: convert, columns: [n, id], to: integer}", TABLE);

    assertThat(feed.event(null, "d", "{'id':'7','n':'x'}", "null"))
        .containsExactly("delete {'id':7}");
    assertThat(feed.event(null, "d", "{'id':'x','n':'7'}", "null"))
        .containsExactly("rejected at convert: " + LOST + "'x' is not an integer");
  }

  @Test
  void anUpdateDeletesTheOldRowOnlyIfTheCleanedKeyChanges() {
    Feed feed = Feed.ofChanges(LOWER, TABLE);

    assertThat(feed.event(null, "u", "{'id':'A'}", "{'id':'B'}"))
        .containsExactly("delete {'id':'a'}", "put {'id':'b'}");
    assertThat(feed.event(null, "u", "{'id':'B'}", "{'id':'b'}")).containsExactly("put {'id':'b'}");
    assertThat(feed.event(null, "u", "null", "{'id':'C'}")).containsExactly("put {'id':'c'}");
  }

  @Test
  void aNewPrimaryKeyThatCleansToTheOldOneDeletesNothing() {
    Feed feed = Feed.ofChanges(LOWER, TABLE).withNewKeyHeader("{'id':'a'}");

    assertThat(feed.event("{'id':'A'}", "d", "{'id':'A'}", "null")).containsExactly("filtered");
    assertThat(feed.send("{'id':'A'}", null)).containsExactly("filtered");
    assertThat(feed.send("{'id':'B'}", null)).containsExactly("delete {'id':'b'}");
  }

  @Test
  void rowsMadeOfOneAreEachDeleted() {
    Feed feed = Feed.ofChanges("{op: explode, column: tag}", TABLE.replace("[id]", "[id, tag]"));

    assertThat(feed.event(null, "u", "{'id':1,'tag':['a','b']}", "{'id':1,'tag':['b']}"))
        .containsExactly("delete {'id':1,'tag':'a'}", "put {'id':1,'tag':'b'}");
    assertThat(feed.event(null, "d", "{'id':1,'tag':['b','c']}", "null"))
        .containsExactly("delete {'id':1,'tag':'b'}", "delete {'id':1,'tag':'c'}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"row()", "now()", "record_time()"})
  void aKeyThatNoDeleteCouldRepeatIsRefused(String expression) {
    assertThatThrownBy(
            () ->
                Feed.ofChanges("{op: formula, column: id, expression: " + expression + "}", TABLE))
        .hasMessageContaining("a delete could not find its row");
  }

  @Test
  void aTargetWithoutKeysIsPointedOut() {
    Feed feed = Feed.ofChanges("", "{connection: db, table: log}");

    assertThat(feed.notes()).singleElement().asString().contains("deletes do not reach it");
    assertThat(feed.event(null, "d", "{'id':1}", "null")).containsExactly("filtered");
  }

  @Test
  void aPlainTombstoneFindsItsRowByAnyKindOfKey() {
    Feed feed = Feed.ofRows("{op: rename, column: code, to: id}, " + LOWER, TABLE);

    assertThat(feed.send("'AB'", null)).containsExactly("delete {'id':'ab'}");
    assertThat(feed.send("{'code':'AB'}", null)).containsExactly("delete {'id':'ab'}");
    assertThat(feed.send(null, null))
        .containsExactly("rejected at source: " + LOST + "its record has no key");
    assertThat(feed.send("'{}'", null).get(0)).contains("key_format: json");
    assertThat(Feed.ofRows("", TABLE.replace("[id]", "[a, b]")).send("'1'", null).get(0))
        .contains("its key is one value, and the key there needs a, b");
  }

  @Test
  void aKeyInTextIsNeverGuessedToBeANumber() {
    String adding = "{op: formula, column: id, expression: id + 100}";
    String quoting = "{op: formula, column: id, expression: to_json(id)}";

    assertThat(Feed.ofRows("", TABLE).send("'42'", null)).containsExactly("delete {'id':'42'}");
    assertThat(Feed.ofRows(adding, TABLE).send("'42'", null)).containsExactly("delete {'id':142}");
    assertThat(Feed.ofRows(quoting, TABLE).send("'42'", null).get(0)).contains("declare the type");
    assertThat(Feed.ofRows(", columns: {id: integer}", quoting, TABLE).send("'42'", null))
        .containsExactly("delete {'id':'42'}");
  }
}
