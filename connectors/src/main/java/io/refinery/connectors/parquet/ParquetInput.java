package io.refinery.connectors.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.avro.RecordInput;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet file as Avro records, with one page of each column in memory. */
public final class ParquetInput implements RecordInput {
  static final String NAME = "Parquet";
  private static final int TAIL_BYTES = 8;

  private final InputFile file;
  private final MessageType message;
  private final List<BlockMetaData> groups;
  private final ColumnMetadata descriptions;
  private final Set<String> texts = new HashSet<>();
  private final BitSet nanos = new BitSet();
  private final Map<Integer, LongFunction<String>> spellings = new HashMap<>();
  private final Schema schema;

  private ParquetInput(InputFile file, ParquetMetadata footer, ReadOptions options) {
    this.file = file;
    message = footer.getFileMetaData().getSchema();
    groups = footer.getBlocks().stream().filter(group -> group.getRowCount() > 0).toList();
    descriptions = new ColumnMetadata(footer.getFileMetaData().getKeyValueMetaData());
    options
        .columns()
        .forEach(
            (name, declared) -> {
              if (declared.type() == Type.STRING) {
                texts.add(Text.fold(name));
              }
            });
    List<ColumnDescriptor> leaves = message.getColumns();
    for (int leaf = 0; leaf < leaves.size(); leaf++) {
      if (leaves.get(leaf).getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.INT96) {
        nanos.set(leaf, hasNanos(leaves.get(leaf), leaf));
      }
    }
    String arrow = footer.getFileMetaData().getKeyValueMetaData().get(ArrowTypes.KEY);
    if (arrow != null) {
      ArrowTypes.of(arrow, leaves.size())
          .forEach((leaf, counted) -> spell(leaf, leaves.get(leaf), counted, options));
    }
    schema = assembly().schema();
  }

  /** A column that is declared as an integer keeps its counts. */
  private void spell(
      int leaf, ColumnDescriptor column, ArrowTypes.Counted counted, ReadOptions options) {
    boolean declared =
        options.columns().entrySet().stream()
            .filter(each -> Text.fold(each.getKey()).equals(Text.fold(counted.column())))
            .anyMatch(each -> each.getValue().type() == Type.INTEGER);
    if (declared || column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.INT64) {
      return;
    } else if (counted.spelling() == null) {
      throw file.refusal(
          "%1$s holds periods of a kind that cannot be read; write them as text, or read their numbers with columns: {%1$s: integer}"
              .formatted(Values.quote(counted.column())));
    }
    spellings.put(leaf, counted.spelling());
  }

  public static RecordInput open(InputFile file, ReadOptions options) {
    try {
      return new ParquetInput(file, footer(file), options);
    } catch (DataRefusal | DataFailure e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw file.damaged(NAME);
    }
  }

  static ParquetMetadata footer(InputFile file) throws IOException {
    long end = file.size() - TAIL_BYTES;
    byte[] tail = file.stream(end).readNBytes(TAIL_BYTES);
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (!new String(tail, Integer.BYTES, Integer.BYTES, UTF_8).equals("PAR1")
        || length <= 0
        || length > end) {
      throw file.damaged(NAME);
    } else if (length > Limits.BLOCK_BYTES) {
      throw file.refusal(
          "its footer is larger than the limit of " + (Limits.BLOCK_BYTES >> 20) + " MiB");
    }
    return new ParquetMetadataConverter()
        .readParquetMetadata(
            new BufferedInputStream(file.stream(end - length)), ParquetMetadataConverter.NO_FILTER);
  }

  @Override
  public String format() {
    return NAME;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<String> notes() {
    return message.getFields().stream()
        .filter(type -> RecordAssembler.isUnlabelled(type) && !isText(type.getName()))
        .limit(1)
        .map(type -> Values.quote(type.getName()))
        .map(
            name ->
                name
                    + " is read as bytes, as the file does not say that it is text; if it is, set columns: {"
                    + name
                    + ": string}")
        .toList();
  }

  @Override
  public Pass open() {
    RecordAssembler assembly = assembly();
    Iterator<BlockMetaData> later = groups.iterator();
    ByteSink record = new ByteSink(1024);
    return new Pass() {
      private long left;
      private @Nullable String fault;

      @Override
      public byte @Nullable [] next() {
        if (left == 0) {
          if (!later.hasNext()) {
            return null;
          }
          BlockMetaData group = later.next();
          List<ColumnDescriptor> leaves = message.getColumns();
          assembly.use(
              IntStream.range(0, leaves.size())
                  .mapToObj(leaf -> reader(leaves.get(leaf), group, leaf))
                  .toList());
          left = group.getRowCount();
        }
        left--;
        record.clear();
        fault = assembly.next(record);
        return record.toArray();
      }

      @Override
      public @Nullable String fault() {
        return fault;
      }
    };
  }

  private RecordAssembler assembly() {
    return new RecordAssembler(message, descriptions, this::isText, nanos::get, spellings);
  }

  private boolean isText(String column) {
    return texts.contains(Text.fold(column));
  }

  private ColumnReader reader(ColumnDescriptor column, BlockMetaData group, int leaf) {
    ColumnChunkMetaData chunk = group.getColumns().get(leaf);
    long extra = chunk.getValueCount() - group.getRowCount();
    if (extra < 0 || (extra > 0 && column.getMaxRepetitionLevel() == 0)) {
      throw file.damaged(NAME);
    }
    return new ColumnReaderImpl(column, new Pages(file, chunk), new PrimitiveConverter() {}, null);
  }

  private boolean hasNanos(ColumnDescriptor column, int leaf) {
    for (BlockMetaData group : groups) {
      ColumnReader reader = reader(column, group, leaf);
      for (long left = group.getColumns().get(leaf).getValueCount(); left > 0; left--) {
        if (reader.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()
            && Int96.isFinerThanMicros(reader.getBinary())) {
          return true;
        }
        reader.consume();
      }
    }
    return false;
  }
}
