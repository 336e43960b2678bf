package io.refinery.contracts;

import java.time.Duration;

/**
 * The sizes past which input is refused. {@code docs/reference/limits.md} states them for users.
 */
public final class Limits {
  /** The versions of a dataset that are kept, the current one included. */
  public static final int DATASET_VERSIONS = 10;

  /** The text of a flow. */
  public static final int FLOW_BYTES = 256 * 1024;

  /** The sources of a flow. */
  public static final int FLOW_SOURCES = 50;

  /** The different ways that lead from a flow's sources to its targets. */
  public static final int FLOW_PATHS = 1_000;

  /** The monitors of a flow. */
  public static final int MONITORS = 50;

  /** The topics that are profiled on request, apart from those of flows. */
  public static final int PROFILED_TOPICS = 200;

  /** Lists and objects inside each other, in a record, a flow or an expression. */
  public static final int NESTING = 100;

  /** Operators that build on each other's results, as in a + b + c. */
  public static final int OPERATOR_CHAIN = 300;

  /** The characters of a pattern, and the size to which its counted repeats may unfold. */
  public static final int PATTERN_LENGTH = 10_000;

  /** The characters of each text that an edit distance is measured between. */
  public static final int EDIT_DISTANCE_LENGTH = 5_000;

  /** The characters of text that a function or a step makes. */
  public static final int TEXT_LENGTH = 16 * 1024 * 1024;

  /** The files that a folder or a pattern gives a source. They are all open at once. */
  public static final int SOURCE_FILES = 10_000;

  /** The heap that each column of each of those files needs. About half of it stays in use. */
  public static final int HEAP_PER_FILE_COLUMN = 5 * 1024;

  /** The files and folders that are looked through to find them. */
  public static final int LISTED_FILES = 100_000;

  /** How deep those folders lie in one another. */
  public static final int FOLDER_DEPTH = 32;

  /** The partitions of a file target, which a source can then read. */
  public static final int PARTITIONS = SOURCE_FILES;

  /** The columns that a file target is partitioned by. */
  public static final int PARTITION_COLUMNS = 8;

  /** One row of a file. */
  public static final int RECORD_BYTES = 16 * 1024 * 1024;

  /** A record of a flow's source topic, with its key and headers, uncompressed. */
  public static final int TOPIC_RECORD_BYTES = 8 * 1024 * 1024;

  /** The characters that a reject keeps of its reason, and of the value at fault. */
  public static final int REJECT_NOTE_LENGTH = 2_000;

  /** The groups in which rejects are counted. The rest are counted together. */
  public static final int REJECT_GROUPS = 10_000;

  /** A file of corrected rejects, which is held in memory. */
  public static final int CORRECTIONS_BYTES = 64 * 1024 * 1024;

  /** The records that diff tries, and their size in all, which it holds in memory. */
  public static final int DIFF_RECORDS = 100_000;

  public static final int DIFF_INPUT_BYTES = 32 * 1024 * 1024;

  /** The last records among which a trace looks for a key, within {@link #DIFF_INPUT_BYTES}. */
  public static final int TRACE_KEY_RECORDS = 100_000;

  /** The records of targets and rejects in which a trace looks for its record's, and their size. */
  public static final int TRACE_OUTPUT_RECORDS = 200_000;

  public static final int TRACE_OUTPUT_BYTES = 256 * 1024 * 1024;

  /** The steps that a trace lists, counting each once for each of the record's rows. */
  public static final int TRACE_STEPS = 1_000;

  /** The characters of one version's output that diff holds in memory. */
  public static final int DIFF_OUTPUT_LENGTH = 64 * 1024 * 1024;

  /** The columns of a row. */
  public static final int COLUMNS = 10_000;

  /** The columns that a table is made with, or grows to. InnoDB has room for few more. */
  public static final int TABLE_COLUMNS = 1_000;

  /** The columns that one row may add to a table, unless a schema or other rows have them too. */
  public static final int STRAY_COLUMNS = 100;

  /** A row that is written to a table. A database may take less. */
  public static final int TABLE_ROW_BYTES = 256 * 1024 * 1024;

  /** The rows that a step makes of one, which are all in memory at once. */
  public static final int ROWS_FROM_ONE = 100_000;

  /** The cells of those rows together. */
  public static final int CELLS_FROM_ONE = 5_000_000;

  /** The name of a flattened member, which repeats those of the objects around it. */
  public static final int FLATTENED_NAME = 1_000;

  /** The width that a step pads or masks text to. */
  public static final int PAD_WIDTH = 10_000;

  /** The list items that one step goes through for one row, with those of loops inside loops. */
  public static final int LIST_WORK = 10_000_000;

  /** The fields inside objects that are noted of an input. Steps reach the others too. */
  public static final int NESTED_FIELDS = 2_000;

  /** The steps that a JSONPath takes through one value. */
  public static final int PATH_VISITS = 10_000_000;

  /** The most processor time that a script may be allowed for one row. */
  public static final Duration SCRIPT_TIME = Duration.ofSeconds(60);

  /** The same on a topic, where a transaction waits for it. */
  public static final Duration STREAM_SCRIPT_TIME = Duration.ofSeconds(2);

  /** The time after which no more scripts are started for one record of a topic. */
  public static final Duration RECORD_SCRIPT_TIME = Duration.ofSeconds(2);

  /** The most memory that a script may be allowed. */
  public static final int SCRIPT_MEGABYTES = 1024;

  /** The steps of a custom block, with those of its handlers. */
  public static final int BLOCK_STEPS = 100;

  /** How many rows away lag and lead can look. */
  public static final int ROW_OFFSET = 1_000;

  /** The terms of a dplyr step, with across() and ranges such as 1:10 written out. */
  public static final int DPLYR_TERMS = 200_000;

  /** The times that a dplyr step goes through the whole input. */
  public static final int DPLYR_PASSES = 200;

  /** The hopping windows that one row falls in. */
  public static final int WINDOWS_PER_ROW = 1_000;

  /** What a step remembers of one key on a topic, with the key itself. */
  public static final int KEY_STATE_BYTES = 1024 * 1024;

  /** The rows of one key that a join or a span of time holds at once, on input that has an end. */
  public static final int KEY_ROWS_BYTES = 128 * 1024 * 1024;

  /** The values that one window on a topic keeps for medians, distinct counts and lists. */
  public static final int WINDOW_VALUES_BYTES = 8 * 1024 * 1024;

  /** How long a window lasts, or waits. */
  public static final int WINDOW_DAYS = 100_000;

  /** How far ahead of the clock the time of a row at a topic's window may be. */
  public static final int WINDOW_MINUTES_AHEAD = 60;

  /** The items that an aggregate gathers in one list. */
  public static final int LIST_ITEMS = 1_000_000;

  /** The rows of a dataset that one row may match in a join. */
  public static final int JOIN_MATCHES = 100_000;

  /** How far apart two spellings may be said to be alike. */
  public static final int EDITS = 3;

  /** The different values that are searched or clustered by spelling, on the heap. */
  public static final int SPELLINGS = 1_000_000;

  public static final String TOO_MANY_SPELLINGS =
      "the column has more different values than the limit of 1,000,000 for comparing spellings";

  /** The different values of a column up to which its profile is exact. */
  public static final int PROFILE_EXACT_VALUES = 100_000;

  /**
   * The columns of a profile, nested ones included. The values of further ones are only counted.
   */
  public static final int PROFILE_COLUMNS = 1_000;

  /** The columns of numbers between which a profile measures correlations. */
  public static final int PROFILE_CORRELATED_COLUMNS = 32;

  /** The characters that spell one number. */
  public static final int NUMBER_LENGTH = 1_000;

  /** A number's power of ten, either way: exact arithmetic needs memory for every digit. */
  public static final int NUMBER_EXPONENT = 9_999;

  /** Flows that are remembered though no version of them was accepted. The oldest is forgotten. */
  public static final int REFUSED_FLOWS = 100;

  /** A file that is sent to a server. */
  public static final long UPLOAD_BYTES = 1L << 30;

  public static final String UPLOAD_TOO_LARGE =
      "the upload is larger than the limit of 1 GiB; load a part of it, then add the rest";

  /** The files of a project that is imported. */
  public static final int PROJECT_FILES = 5_000;

  /** The rows of one dataset in an import, unpacked. */
  public static final long IMPORTED_DATASET_BYTES = 4L << 30;

  /** What is shown of one folder or schema of a connection. */
  public static final int BROWSED_ENTRIES = 10_000;

  /** The editor's sample ends at whichever of these comes first. */
  public static final int SAMPLE_ROWS = 10_000;

  public static final int SAMPLE_BYTES = 1 << 20;

  /** Of the rows that steps make of a sample. */
  public static final int PREVIEW_CELLS = 1_000_000;

  /** The characters of a schema in a registry, with all that it refers to. */
  public static final int SCHEMA_LENGTH = 4 * 1024 * 1024;

  /** The schemas that one refers to, at any depth. */
  public static final int SCHEMA_REFERENCES = 200;

  /** The values in one Avro or Protobuf record, where a few bytes can stand for any number. */
  public static final int AVRO_VALUES = 1_000_000;

  /** The versions up to which a running flow adds to the schema of its target. */
  public static final int SCHEMA_VERSIONS = 500;

  /** A block of an Avro file, or a page or the footer of a Parquet file, unpacked. */
  public static final int BLOCK_BYTES = 256 * 1024 * 1024;

  /** How many times its own size a file may unpack to, past the two allowances below. */
  public static final int UNPACKING_RATIO = 200;

  /** The characters of an example that steps are learnt from. */
  public static final int EXAMPLE_LENGTH = 300;

  /** What any gzip file may unpack to. */
  public static final long GZIP_ALLOWANCE = 1L << 30;

  /** What any workbook may unpack to. */
  public static final long WORKBOOK_ALLOWANCE = 32 * 1024 * 1024;

  /** Each part of a workbook that is held in memory, such as its table of texts. */
  public static final long WORKBOOK_PART_BYTES = 128 * 1024 * 1024;

  /** The runs of one job that are kept, with their logs and rejects. The oldest is forgotten. */
  public static final int RUNS_KEPT = 50;

  /** The characters of one run's log. */
  public static final int RUN_LOG_LENGTH = 32 * 1024;

  /** The rejects of one run of a job, compressed, and the rows that it writes to one dataset. */
  public static final long RUN_RESULT_BYTES = 1L << 30;

  /** The key and value that a sink keeps of a record which it refuses. */
  public static final int REFUSED_RECORD_BYTES = 512 * 1024;

  /** Of all the sources of a published flow together. */
  public static final int SOURCE_TOPICS = 500;

  private Limits() {}
}
