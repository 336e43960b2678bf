package io.refinery.runner.flowtest;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Written;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user's tests of one flow. */
public record TestFile(
    @Param("The flow's file. For orders.test.yaml the default is orders.yaml.")
        @Nullable String flow,
    @Param(value = "Datasets for every test: rows, or a file's name.", otherwise = "{}")
        Map<String, Rows> datasets,
    @Param("The tests.") List<Case> tests) {

  public TestFile {
    if (tests.isEmpty()) {
      throw new IllegalArgumentException("there are no tests in this file");
    }
  }

  /** One run of the flow, and what must come of it. */
  public record Case(
      @Param("What the test shows.") String name,
      @Param("The first source's records: rows, or a file's name.") @Nullable Rows input,
      @Param(value = "The records of several sources, by name.", otherwise = "{}")
          Map<String, Rows> inputs,
      @Param(value = "Datasets for this test, over those of the file.", otherwise = "{}")
          Map<String, Rows> datasets,
      @Param("The topic or file of the target whose rows are expected. The default is any target.")
          Node.@Nullable Scalar target,
      @Param("The time that now() gives.") Node.@Nullable Scalar now,
      @Param("The rows that must come out, in order: rows, or a file's name.") @Nullable Rows rows,
      @Param(
              value = "The rows and deletes of several targets, by topic, file or table.",
              otherwise = "{}")
          Map<String, Rows> outputs,
      @Param(value = "Whether the rows may come in any order.", otherwise = "false")
          boolean anyOrder,
      @Param(value = "The rejects that there must be, in order.", otherwise = "[]")
          List<ExpectedReject> rejects) {

    public Case {
      if ((input == null) == inputs.isEmpty()) {
        throw new IllegalArgumentException("a test gives either input or inputs");
      } else if ((rows == null) == outputs.isEmpty()) {
        throw new IllegalArgumentException("a test expects either rows or outputs");
      } else if (target != null && rows == null) {
        throw new Refusal(target.span(), "outputs name their targets themselves", "remove it");
      }
    }
  }

  /** A reject. Only what is given is compared. */
  public record ExpectedReject(
      @Param("The name of the record's source.") @Nullable String source,
      @Param("The record's number, from 1.") @Nullable Long row,
      @Param("The step's id.") @Nullable String step,
      @Param("The column.") @Nullable String column,
      @Param("Some of the reason's words.") @Nullable String reason) {}

  /** Rows that are written out, or the name of a file that holds them. */
  @Written(as = "rows, or a file's name", schema = "{\"type\": [\"array\", \"string\"]}")
  public record Rows(Node node) {
    public static Rows read(Node node) {
      boolean rows =
          node instanceof Node.Sequence list
              && list.items().stream().allMatch(Node.Mapping.class::isInstance);
      if (!rows && !(node instanceof Node.Scalar)) {
        throw new Refusal(
            node.span(),
            "a list of rows or a file's name is needed here",
            "write it like [{id: 1, name: Acme}]");
      }
      if (node instanceof Node.Sequence list) {
        list.items().forEach(row -> TestRecord.check((Node.Mapping) row));
      }
      return new Rows(node);
    }
  }
}
