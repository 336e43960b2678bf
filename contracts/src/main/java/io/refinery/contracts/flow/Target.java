package io.refinery.contracts.flow;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a flow's rows go. */
public record Target(
    @Param(
            value =
                "The source, step or route whose rows it takes, or a list to merge. The default is the last step.",
            otherwise = "[]")
        List<Node.Scalar> input,
    @Param("A topic to write.") @Nullable String topic,
    @Param(value = "The topics among which topic_from chooses.", otherwise = "[]")
        List<String> topics,
    @Param("An expression for each row's topic. A value that topics does not list is a reject.")
        Node.@Nullable Scalar topicFrom,
    @Param("A file to write, relative to its connection or else to the flow's own.")
        @Nullable String file,
    @Param("A table to write, as name or schema.name.") @Nullable String table,
    @Param("A dataset to add to or replace. Without a server it is the file given with --dataset.")
        @Nullable String dataset,
    @Param("The class of a Kafka Connect sink that is to take a stream's rows.")
        @Nullable String connector,
    @Param(value = "The connector's settings.", otherwise = "{}") Map<String, String> settings,
    @Param("The connection that the file or table is on.") @Nullable String connection,
    @Shown(
            value = "Rows that are there already",
            choices = {
              "insert=Stay, and the new ones are added",
              "overwrite=Are replaced",
              "recreate=Are dropped with their table",
              "update=Are updated by key",
              "upsert=Are updated by key, and new ones added"
            })
        @Param(value = "How rows go into the table or dataset.", otherwise = "insert")
        Mode mode,
    @Shown("Columns that identify a row")
        @Param(value = "The columns that tell a table's rows apart.", otherwise = "[]")
        List<String> keys,
    @Shown(
            value = "Format",
            choices = {
              "csv=CSV",
              "tsv=Tab-separated",
              "json=JSON",
              "jsonl=JSON Lines",
              "avro=Avro",
              "parquet=Parquet",
              "xlsx=Excel",
              "text=Lines of text",
              "protobuf=Protobuf"
            })
        @Param("The format. A file's is taken from its extension, and a topic's is its source's.")
        @Nullable Format format,
    @Shown("Start with the columns' names")
        @Param(
            value = "Whether a delimited file starts with the columns' names.",
            otherwise = "true")
        boolean header,
    @Shown("Between cells") @Param("The sign between the cells of a delimited file, or tab.")
        @Nullable String delimiter,
    @Shown("Publish the rows every")
        @Param(
            "How long a stream's rows gather before they are published as a file or an Iceberg snapshot: 10s unless given.")
        @Nullable Duration roll,
    @Shown(
            value = "Partition by",
            hint =
                "A file's name is then a folder's. An Iceberg table also takes day(column) or bucket(16, column).")
        @Param(
            value =
                "Columns that split the rows into folders called name=value, under file. For an Iceberg table, its partitions: columns, or transforms such as day(placed).",
            otherwise = "[]")
        List<String> partitionBy,
    @Param("What the target holds.") @Nullable String description,
    @Shown(value = "Write only rows where", builder = Shown.Builder.CONDITION)
        @Param("An expression: only rows for which it is true are written here.")
        Node.@Nullable Scalar when,
    @Shown(
            value = "A key that stops passing",
            choices = {"keep=Keeps its last row", "delete=Is deleted"})
        @Param("What becomes of the row of a key that stops passing a filter or the when.")
        @Nullable Filtered filtered,
    @Param("An expression for each record's new key.") Node.@Nullable Scalar key,
    @Param(value = "How the new key is written.", otherwise = "string") KeyFormat keyFormat,
    @Shown(
            value = "A column that the target lacks",
            choices = {"add=Is added", "ignore=Is left out", "reject=Rejects the row"})
        @Param(value = "What becomes of a column that the target lacks.", otherwise = "add")
        OnNewColumn onNewColumn,
    @Shown(value = "Headers", hint = "Each is an expression, such as country or 'shop'.")
        @Param(
            value =
                "An expression for each header that a record gets, by name. Null removes the header.",
            otherwise = "{}")
        Map<String, Node.Scalar> headers,
    @Shown("Timestamp")
        @Param("An expression for each record's timestamp. The default is its source record's.")
        Node.@Nullable Scalar timestamp,
    @Shown(
            value = "Schemas are registered under",
            use = Shown.Use.RARE,
            choices = {
              "topic=The topic's name",
              "record=Each event type's name",
              "topic_record=Both names"
            })
        @Param(
            value = "What the subjects of the values' schemas are named after.",
            otherwise = "topic")
        SubjectStrategy subjectStrategy,
    Node.Mapping node) {

  public enum SubjectStrategy {
    TOPIC,
    RECORD,
    TOPIC_RECORD
  }

  public enum Mode {
    /** Adds the rows. */
    INSERT,
    /** Replaces the rows, and keeps the table. */
    OVERWRITE,
    /** Replaces the table. */
    RECREATE,
    /** Changes the rows that have the same keys. */
    UPDATE,
    /** Changes the rows that have the same keys, and adds the others. */
    UPSERT
  }

  public enum Filtered {
    KEEP,
    DELETE
  }

  public enum OnNewColumn {
    ADD,
    IGNORE,
    REJECT
  }

  public Target {
    Names.requireOneOf(
        node, "a target", "topic", "topics", "file", "table", "dataset", "connector");
    if (topicFrom != null && (topic != null || topics.isEmpty())) {
      throw new Refusal(
          topicFrom.span(),
          "topic_from needs a list to choose from",
          "name the topics under topics");
    }
    if (topic == null && !topics.isEmpty() && topicFrom == null) {
      throw new Refusal(
          node.nearest("topics").span(),
          "nothing says which of these topics a row goes to",
          "add topic_from with an expression, or write a target for each topic");
    }
    topics = topic == null ? topics : List.of(topic);
    Names.allowOnlyBeside(node, "settings", "connector");
    Names.allowOnlyBeside(node, "roll", "file", "table");
    Names.allowOnlyBeside(node, "partition_by", "file", "table");
    if (partitionBy.size() > Limits.PARTITION_COLUMNS) {
      throw new Refusal(
          node.nearest("partition_by").span(),
          (table == null ? "files are" : "a table is")
              + " partitioned by at most "
              + Limits.PARTITION_COLUMNS
              + " columns",
          "name fewer");
    }
    if (connector != null) {
      ConnectorRules.check(connector, settings, node);
    }
    Names.requireName(node, "dataset");
    Names.requireTopic(node);
    Names.requireName(node, "connection");
    Names.requireBeside(node, "connection", "table");
    Names.allowOnlyBeside(node, "connection", "file", "table");
    Names.allowOnlyBeside(node, "mode", "table", "dataset");
    Names.allowOnlyBeside(node, "keys", "table");
    Names.allowOnlyBeside(node, "delimiter", "file", "topic", "topics");
    for (String ofRecords : List.of("headers", "timestamp", "subject_strategy")) {
      Names.allowOnlyBeside(node, ofRecords, "topic", "topics", "connector");
    }
    for (String name : headers.keySet()) {
      if (name.isEmpty()
          || name.startsWith("refinery.")
          || name.matches("__(key|value)_schema_id")) {
        throw new Refusal(
            node.nearest("headers", name).span(),
            "a flow cannot set the header \"" + name + "\"",
            "choose another name");
      }
    }
    if (delimiter != null && !delimiter.matches("[\\p{Punct} \t&&[^\"]]|\\\\t|(?i:tab)")) {
      throw new Refusal(
          node.nearest("delimiter").span(),
          "a target's delimiter is one ASCII sign other than the quote",
          "give one such as \";\", \"|\" or tab");
    }
    if (dataset != null) {
      Names.allowOnlyBeside(node, "on_new_column", "topic", "table");
      if (mode != Mode.INSERT && mode != Mode.OVERWRITE) {
        throw new Refusal(
            node.nearest("mode").span(),
            "a dataset is added to or replaced",
            "write insert or overwrite");
      }
    }
    if (table != null || dataset != null) {
      Names.allowOnlyBeside(node, "format", "topic", "file");
      Names.allowOnlyBeside(node, "header", "file");
      Names.allowOnlyBeside(node, "key", "topic");
      Names.allowOnlyBeside(node, "key_format", "topic");
    }
    if (filtered != null && (file != null || (table != null && keys.isEmpty()))) {
      throw new Refusal(
          node.nearest("filtered").span(),
          "\"filtered\" is for a topic, or a table with keys",
          "remove it");
    }
    if (keys.isEmpty() && (mode == Mode.UPDATE || mode == Mode.UPSERT)) {
      throw new Refusal(
          node.nearest("mode").span(),
          "this mode finds rows by their keys",
          "name the key columns, such as keys: [id]");
    }
  }

  /** Whether it says where its schemas go, and so has some even as JSON. */
  public boolean namesSubjects() {
    return node.get("subject_strategy") != null;
  }

  /** Whether a stream writes it through Kafka Connect. */
  public boolean hasSink() {
    return takesTypedRows() || connector != null;
  }

  /** Whether that is by one of Refinery's own sinks. */
  public boolean takesTypedRows() {
    return table != null || file != null;
  }

  /** The same target on one topic: that from which its sink reads, or one of its own. */
  public Target through(String oneTopic) {
    return new Target(
        input,
        oneTopic,
        topics,
        null,
        file,
        table,
        dataset,
        connector,
        settings,
        connection,
        mode,
        keys,
        format,
        header,
        delimiter,
        roll,
        partitionBy,
        description,
        when,
        filtered,
        key,
        keyFormat,
        onNewColumn,
        headers,
        timestamp,
        subjectStrategy,
        node);
  }

  /** What users call the target: its file, table, dataset, connector or topic. */
  public String name() {
    return Stream.of(file, table, dataset, connector, topic)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> String.join(",", topics));
  }
}
