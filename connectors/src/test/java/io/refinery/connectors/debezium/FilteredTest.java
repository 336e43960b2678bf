package io.refinery.connectors.debezium;

import static io.refinery.connectors.debezium.Feed.DELETING;
import static io.refinery.connectors.debezium.Feed.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.plan.Plan;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Environment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilteredTest {
  private static final String BIG = ", when: total > 1000}";

  @Test
  void aRowThatStopsPassingAWhenNeverGoesStaleUnasked() {
    assertThatThrownBy(() -> Feed.ofRows("", TABLE.replace("}", BIG)))
        .hasMessageContaining("would leave its old row in the table");

    Feed deleting = Feed.ofRows("", DELETING.replace("}", BIG));
    assertThat(deleting.send(null, "{'id':1,'total':1500}"))
        .containsExactly("put {'id':1,'total':1500}");
    assertThat(deleting.send(null, "{'id':1,'total':500}"))
        .containsExactly("delete {'id':1}", "filtered");

    Feed keeping = Feed.ofRows("", TABLE.replace("}", ", filtered: keep" + BIG));
    assertThat(keeping.send(null, "{'id':1,'total':500}")).containsExactly("filtered");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{op: filter, keep: mail == 'x'}",
        "{op: remove_invalid, column: mail, meaning: email}",
        "{op: remove_empty_rows, column: gone}",
        "{op: validate, column: mail, dataset: known, invalid: drop}",
        "{op: join, dataset: known, keys: {mail: mail}, type: inner}",
        "{op: join, dataset: known, keys: {mail: mail}, type: semi}",
        "{op: sample, share: 0.0000001}"
      })
  void everyStepThatFiltersAsksAndThenDeletesTheKeyAsLaterStepsCleanIt(String filter) {
    String steps = filter + ", {op: trim, column: code}, {op: rename, column: code, to: id}";

    assertThatThrownBy(() -> Feed.ofRows(steps, TABLE)).hasMessageContaining("stops passing step");
    assertThat(Feed.ofRows(steps, DELETING).send(null, "{'code':' a','mail':'none'}"))
        .containsExactly("delete {'id':'a'}", "filtered");
  }

  @Test
  void aDuplicateDoesNotDeleteTheRowThatItRepeats() {
    String once = "{op: deduplicate, column: id, within: 1h}";
    Feed feed = Feed.ofRows(once, DELETING);

    assertThat(feed.send(null, "{'id':1}")).containsExactly("put {'id':1}");
    assertThat(feed.send(null, "{'id':1}")).containsExactly("filtered");
    assertThat(Feed.ofRows(once, TABLE).notes()).isEmpty();
  }

  @Test
  void aFilteredRowDoesNotDeleteWhatItsSiblingWrites() {
    Feed feed = Feed.ofRows("{op: explode, column: n}, {op: filter, keep: n > 0}", DELETING);

    assertThat(feed.send(null, "{'id':1,'n':[5,0]}"))
        .containsExactly("put {'id':1,'n':5}", "filtered");
    assertThat(feed.send(null, "{'id':1,'n':[0,0]}"))
        .containsExactly("filtered", "filtered", "delete {'id':1}");
  }

  @Test
  void aRowThatCouldNeverHaveBeenWrittenIsJustFiltered() {
    Feed feed =
        Feed.ofRows("{op: filter, keep: ok}, {op: convert, column: id, to: integer}", DELETING);

    assertThat(feed.send(null, "{'id':'x','ok':false}")).containsExactly("filtered");
    assertThat(feed.send(null, "{'ok':false}")).containsExactly("filtered");
  }

  @Test
  void inAFileNoDeleteMayOvertakeARowThatAStepHoldsBack() {
    Flow flow =
        Flow.parse(
            "{name: f, source: {file: a.csv}, steps: [{op: filter, keep: ok}, {op: sort, by: n}], targets: [%s]}"
                .formatted(DELETING));

    assertThatThrownBy(
            () -> Plan.compile(flow, RowSchema.UNKNOWN, Environment.bounded(name -> null)))
        .hasMessageContaining("holds rows back");
  }

  @Test
  void filteredIsRefusedWhereNothingCanBeDeleted() {
    assertThatThrownBy(() -> Feed.ofRows("", "{connection: db, table: t, filtered: delete}"))
        .hasMessageContaining("a table with keys");
  }
}
