package io.refinery.benchmark.comparison;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.protobuf.UnknownFieldSet;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;

/** What a right target adds up to, and how to read a record of it without Refinery's code. */
record Output(Tally expected, long rejects, Function<byte[], Tally> reader) {
  private static final JsonFactory JSON = new JsonFactory();
  private static final int ID_LENGTH = 5;

  static Output copied(Workload workload) {
    return new Output(
        workload.expected().copied(), 0, record -> new Tally(1, BigDecimal.valueOf(record.length)));
  }

  static Output json(Workload workload) {
    return new Output(workload.expected().out(), workload.expected().rejected(), Output::inJson);
  }

  static Output windows(Workload workload) {
    return new Output(workload.expected().closed(), workload.expected().rejected(), Output::inJson);
  }

  static Output avro(Workload workload, IntFunction<String> schemas) {
    GenericData data = new GenericData();
    data.addLogicalTypeConversion(new Conversions.DecimalConversion());
    Map<Integer, GenericDatumReader<GenericRecord>> readers = new HashMap<>();
    Function<Integer, GenericDatumReader<GenericRecord>> newReader =
        id -> {
          Schema schema = new Schema.Parser().parse(schemas.apply(id));
          return new GenericDatumReader<>(schema, schema, data);
        };
    return new Output(
        workload.expected().out(),
        workload.expected().rejected(),
        record ->
            inAvro(record, readers.computeIfAbsent(ByteBuffer.wrap(record).getInt(1), newReader)));
  }

  /**
   * The total is a message that holds its digits as text, under the number that the schema says.
   */
  static Output protobuf(Workload workload, IntFunction<String> schemas) {
    Map<Integer, Integer> numbers = new HashMap<>();
    Function<Integer, Integer> numberOfTotal =
        id -> Integer.valueOf(schemas.apply(id).replaceFirst("(?s).* total = (\\d+);.*", "$1"));
    return new Output(
        workload.expected().out(),
        workload.expected().rejected(),
        record ->
            inProtobuf(
                record, numbers.computeIfAbsent(ByteBuffer.wrap(record).getInt(1), numberOfTotal)));
  }

  private static Tally inProtobuf(byte[] record, int total) {
    try {
      UnknownFieldSet order =
          UnknownFieldSet.parseFrom(Arrays.copyOfRange(record, ID_LENGTH + 1, record.length));
      UnknownFieldSet decimal =
          UnknownFieldSet.parseFrom(order.getField(total).getLengthDelimitedList().get(0));
      return new Tally(
          1, new BigDecimal(decimal.getField(1).getLengthDelimitedList().get(0).toStringUtf8()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A window says how many orders it holds; any other record is one. */
  static Tally inJson(byte[] record) {
    long orders = 1;
    BigDecimal total = BigDecimal.ZERO;
    try (JsonParser parser = JSON.createParser(record)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token.isNumeric() && parser.currentName().equals("total")) {
          total = parser.getDecimalValue();
        } else if (token.isNumeric() && parser.currentName().equals("orders")) {
          orders = parser.getLongValue();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Tally(orders, total);
  }

  private static Tally inAvro(byte[] record, GenericDatumReader<GenericRecord> reader) {
    try {
      var bytes =
          DecoderFactory.get().binaryDecoder(record, ID_LENGTH, record.length - ID_LENGTH, null);
      return new Tally(1, (BigDecimal) reader.read(null, bytes).get("total"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
