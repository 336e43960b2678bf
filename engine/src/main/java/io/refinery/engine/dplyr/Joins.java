package io.refinery.engine.dplyr;

import io.refinery.contracts.document.Node;
import io.refinery.engine.dataset.Dataset;
import io.refinery.engine.dplyr.Syntax.Argument;
import io.refinery.engine.dplyr.Syntax.Form;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The joins, whose other table is a dataset. */
final class Joins {
  private static final String PARAMETERS =
      "_join(y, by = NULL, ..., suffix = c(\".x\", \".y\"), na_matches = \"na\")";

  private Joins() {}

  static List<Verb> all() {
    return List.of(
        join("left", "Adds a dataset's columns, and keeps the rows without a match."),
        join("inner", "Adds a dataset's columns, and keeps only the rows that match."),
        join("right", "Keeps the rows that match, then adds the dataset's other rows."),
        join("full", "Keeps every row, then adds the dataset's rows that nothing matched."),
        join("semi", "Keeps the rows that have a match in a dataset."),
        join("anti", "Keeps the rows that have no match in a dataset."));
  }

  private static Verb join(String kind, String help) {
    return new Verb(
        kind + PARAMETERS,
        help,
        kind + "_join(${dataset}, by = \"${column}\")",
        call -> compile(call, kind));
  }

  private static void compile(Call call, String kind) {
    Table table = call.table();
    boolean addsRows = kind.equals("right") || kind.equals("full");
    if (addsRows) {
      table.requireEnd(call, "left_join() and inner_join() run on a topic");
    }
    Node.Scalar name = datasetName(call.get("y"));
    Dataset dataset = table.scope().dataset(name);
    List<String> own = new ArrayList<>();
    List<String> theirs = new ArrayList<>();
    for (Argument key : keys(call, dataset)) {
      String other = columnName(key.value());
      own.add(table.column(Objects.requireNonNullElse(key.name(), other), key.place()).name());
      theirs.add(
          table
              .scope()
              .datasetColumn(name, new ColumnName(other, key.value().place().span()))
              .name());
    }
    Matches matches =
        new Matches(dataset, own, theirs, call.choice("na_matches", "na", "never").equals("na"));
    boolean keepsUnmatched = kind.equals("left") || kind.equals("full");
    if (!keepsUnmatched) {
      table.scope().mark(Footprint.Trait.FILTERS);
    }
    if (kind.equals("semi") || kind.equals("anti")) {
      boolean wanted = kind.equals("semi");
      table.row(row -> Outcome.keepIf((matches.of(row, 1).length > 0) == wanted));
      return;
    }
    table.scope().mark(Footprint.Trait.MAY_MULTIPLY);
    Joined joined = new Joined(table.rowSchema(), matches, suffixes(call), keepsUnmatched);
    joined.added().forEach(column -> table.scope().write(column.name(), column.type()));
    table
        .scope()
        .produce(joined.rowSchema(), "gave it a suffix, as the dataset has such a column too");
    table.group(
        table.groups().stream().filter(group -> table.rowSchema().find(group) != null).toList());
    if (dataset == Dataset.UNSEEN) {
      table.scope().produceUnknown();
      table.onlyCheck();
    }
    if (addsRows) {
      table.pass(joined.withUnmatchedOfDataset(), call.place(), Footprint.Trait.COUNTS_NOTHING);
    } else {
      table.row(row -> joined.apply(row, match -> {}));
    }
  }

  private static Node.Scalar datasetName(Syntax syntax) {
    if (syntax.form() != Form.NAME && !(syntax.value() instanceof String)) {
      throw syntax.refusal(
          "a join takes the name of a dataset", "select its columns after the join");
    }
    String name = columnName(syntax);
    return new Node.Scalar(name, Node.Scalar.Kind.TEXT, syntax.place().span(), name);
  }

  /** Each has the dataset's column as its value, and the rows' as its name if that differs. */
  private static List<Argument> keys(Call call, Dataset dataset) {
    Syntax by = call.get("by");
    List<Argument> keys = new ArrayList<>();
    if (!call.has("by")) {
      boolean known = call.table().rowSchema().isClosed();
      if (!known && !call.table().isOnlyChecked()) {
        throw call.refusal(
            "these records can have any columns, so the keys must be named", "add by = \"column\"");
      } else if (!known || dataset == Dataset.UNSEEN) {
        call.table().bar();
        return keys;
      }
      call.table().rowSchema().names().stream()
          .filter(name -> dataset.rowSchema().find(name) != null)
          .forEach(name -> keys.add(Argument.of(Syntax.name(name, call.place()))));
    } else if (by.calls("join_by")) {
      for (Argument each : by.arguments()) {
        Syntax key = each.value();
        keys.add(
            key.calls("==") ? Argument.named(columnName(key.operand(0)), key.operand(1)) : each);
      }
    } else {
      keys.addAll(by.calls("c") ? by.arguments() : List.of(Argument.of(by)));
    }
    if (keys.isEmpty()) {
      throw call.refusal(
          "the rows and the dataset have no key in common", "add by = c(\"own\" = \"theirs\")");
    }
    return keys;
  }

  private static String columnName(Syntax syntax) {
    if (syntax.value() instanceof String text) {
      return text;
    } else if (syntax.form() != Form.NAME) {
      throw syntax.refusal(
          "only equal keys are supported", "the join step also matches by range and by spelling");
    }
    return syntax.name();
  }

  private static List<String> suffixes(Call call) {
    List<String> suffixes =
        call.translator().constants(call.get("suffix")).stream().map(Coercion::pasted).toList();
    if (suffixes.size() != 2 || suffixes.get(0).equalsIgnoreCase(suffixes.get(1))) {
      throw call.get("suffix")
          .refusal("suffix is two different texts", "write it like c(\"\", \"_other\")");
    }
    return suffixes;
  }
}
