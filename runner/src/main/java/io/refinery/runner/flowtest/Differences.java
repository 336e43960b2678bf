package io.refinery.runner.flowtest;

import io.refinery.contracts.flow.Flow;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Slot;
import io.refinery.engine.value.Json;
import io.refinery.engine.value.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says how a run's result differs from a test's expectation. */
final class Differences {
  private static final int MOST_SHOWN = 10;

  private Differences() {}

  /** The order of columns does not count. Numbers are compared by size, and dates as ISO text. */
  static List<String> ofRows(List<Row> expected, List<TestResult.Output> actual) {
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
      String row = "row " + (i + 1);
      if (i >= actual.size()) {
        differences.add(row + " is missing: " + expected.get(i));
      } else if (i >= expected.size()) {
        differences.add(row + " was not expected: " + show(actual.get(i)));
      } else {
        differences.addAll(between(row, expected.get(i), actual.get(i)));
      }
    }
    return shortened(differences);
  }

  /** The same, where each expected row may be any of those that came. */
  static List<String> ofRowsInAnyOrder(List<Row> expected, List<TestResult.Output> actual) {
    List<String> differences = new ArrayList<>();
    List<TestResult.Output> left = new ArrayList<>(actual);
    // A row that says more of its record goes first, as fewer rows can be that one.
    for (Row row :
        expected.stream().sorted(Comparator.comparing(each -> -each.shape().size())).toList()) {
      IntStream.range(0, left.size())
          .filter(place -> between("", row, left.get(place)).isEmpty())
          .findFirst()
          .ifPresentOrElse(left::remove, () -> differences.add("a row is missing: " + row));
    }
    List<String> asked =
        TestRecord.NAMES.stream()
            .filter(name -> expected.stream().anyMatch(row -> row.shape().names().contains(name)))
            .toList();
    for (TestResult.Output output : left) {
      Map<String, @Nullable Object> record = new LinkedHashMap<>(output.record());
      record.keySet().retainAll(output.isDelete() ? List.of() : asked);
      differences.add(
          "a row was not expected: "
              + show(output)
              + (record.isEmpty() ? "" : " with " + Json.write(record)));
    }
    return shortened(differences);
  }

  /** Of a row's record, only what the test gives is compared. */
  private static List<String> between(String row, Row expected, TestResult.Output actual) {
    Map<String, @Nullable Object> got = new LinkedHashMap<>(actual.row().toObject());
    for (String name : TestRecord.NAMES) {
      if (expected.shape().names().contains(name)
          || (name.equals(TestRecord.DELETED) && actual.isDelete())) {
        got.putIfAbsent(name, actual.record().get(name));
      }
    }
    List<String> differences = new ArrayList<>();
    compare(row, expected, actual.row(), got, differences);
    return differences;
  }

  private static String show(TestResult.Output output) {
    return output.isDelete()
        ? "a delete of the key " + Json.write(output.record().get(TestRecord.KEY))
        : output.row().toString();
  }

  /** The names are those of the flow's sources. */
  static List<String> ofRejects(
      List<TestFile.ExpectedReject> expected,
      List<TestResult.Rejected> rejected,
      List<String> sources) {
    List<TestFile.ExpectedReject> actual =
        rejected.stream()
            .map(
                got ->
                    new TestFile.ExpectedReject(
                        sources.get(got.source()),
                        got.row(),
                        got.reject().step(),
                        got.reject().column(),
                        got.reject().reason()))
            .toList();
    List<String> differences = new ArrayList<>();
    for (int i = 0; i < Math.max(expected.size(), actual.size()); i++) {
      if (i >= actual.size()) {
        differences.add("a reject is missing: " + show(expected.get(i)));
      } else if (i >= expected.size()) {
        differences.add("a reject was not expected: " + show(actual.get(i)));
      } else if (!matches(expected.get(i), actual.get(i))) {
        differences.add(
            "expected the reject " + show(expected.get(i)) + ", got " + show(actual.get(i)));
      }
    }
    return shortened(differences);
  }

  private static void compare(
      String row,
      Row expected,
      Row actual,
      Map<String, @Nullable Object> got,
      List<String> differences) {
    Map<String, @Nullable Object> wanted = expected.toObject();

    Set<String> names = new LinkedHashSet<>(wanted.keySet());
    names.addAll(got.keySet());
    // Delimited text cannot tell 42 from "42", nor an absent field from a null.
    boolean asText = expected.fields() != null && expected.fields().isText();
    for (String name : names) {
      boolean same =
          asText
              ? wanted.containsKey(name)
                  && (Objects.equals(new Slot(name).text(expected), new Slot(name).text(actual))
                      || isSame(wanted.get(name), got.get(name)))
              : wanted.containsKey(name) == got.containsKey(name)
                  && isSame(wanted.get(name), got.get(name));
      if (!same) {
        differences.add(
            "%s, %s: expected %s, got %s"
                .formatted(row, name, show(wanted, name), show(got, name)));
      }
    }
  }

  /** Inside a list, a key's canonical form is JSON, where text and numbers stay apart. */
  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    return Keys.canonical(Collections.singletonList(one))
        .equals(Keys.canonical(Collections.singletonList(other)));
  }

  private static boolean matches(TestFile.ExpectedReject wanted, TestFile.ExpectedReject got) {
    return (wanted.source() == null || wanted.source().equals(got.source()))
        && (wanted.row() == null || wanted.row().equals(got.row()))
        && (wanted.step() == null || wanted.step().equals(got.step()))
        && (wanted.column() == null || wanted.column().equals(got.column()))
        && (wanted.reason() == null || String.valueOf(got.reason()).contains(wanted.reason()));
  }

  private static String show(Map<String, @Nullable Object> row, String name) {
    return row.containsKey(name) ? Json.write(row.get(name)) : "no such column";
  }

  private static String show(TestFile.ExpectedReject reject) {
    Map<String, @Nullable Object> given = new LinkedHashMap<>();
    given.put("source", Flow.LONE_SOURCE.equals(reject.source()) ? null : reject.source());
    given.put("row", reject.row());
    given.put("step", reject.step());
    given.put("column", reject.column());
    given.put("reason", reject.reason());
    given.values().removeIf(Objects::isNull);
    return Json.write(given);
  }

  private static List<String> shortened(List<String> differences) {
    int more = differences.size() - MOST_SHOWN;
    return more <= 0
        ? differences
        : Stream.concat(
                differences.stream().limit(MOST_SHOWN), Stream.of("… and " + more + " more"))
            .toList();
  }
}
