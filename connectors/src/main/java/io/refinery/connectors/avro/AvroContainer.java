package io.refinery.connectors.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Compression;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.Limits;
import io.refinery.engine.value.Values;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Reads an Avro container file. Avro's own reader takes a file that is cut off for a shorter one,
 * and allocates whatever a block claims to need.
 */
public final class AvroContainer implements RecordInput {
  private static final int MAGIC_BYTES = 4;
  private static final int MARKER_BYTES = 16;
  private static final String TOO_LARGE =
      "a block of it is larger than the limit of " + (Limits.BLOCK_BYTES >> 20) + " MiB";

  private final InputFile file;
  private final Schema schema;
  private final Compression compression;

  public AvroContainer(InputFile file) {
    this.file = file;
    Map<String, String> header;
    try {
      header = new Blocks().header;
      schema = AvroTypes.parser().parse(header.get("avro.schema"));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw file.damaged(format());
    }
    String codec = header.getOrDefault("avro.codec", "null");
    compression =
        switch (codec) {
          case "null" -> Compression.NONE;
          case "deflate" -> Compression.DEFLATE;
          case "snappy" -> Compression.SNAPPY;
          case "zstandard" -> Compression.ZSTANDARD;
          case "bzip2" -> Compression.BZIP2;
          default ->
              throw file.refusal(
                  "its codec "
                      + Values.quote(codec)
                      + " cannot be read; write it with deflate, snappy or zstandard");
        };
    if (AvroTypes.records(schema).isEmpty()) {
      throw file.refusal(
          "it holds Avro of type "
              + AvroTypes.describe(schema)
              + ", but rows are records with fields");
    }
  }

  @Override
  public String format() {
    return "Avro";
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public Pass open() throws IOException {
    return new Blocks();
  }

  private final class Blocks implements Pass {
    private final InputStream in = new BufferedInputStream(file.stream(MAGIC_BYTES));
    private final Decoder numbers = DecoderFactory.get().directBinaryDecoder(in, null);
    private final Map<String, String> header = new HashMap<>();
    private final byte[] marker;
    private byte[] block = new byte[0];
    private ByteArrayInputStream rest = new ByteArrayInputStream(block);
    private Decoder records = numbers;
    private long left;

    Blocks() throws IOException {
      for (long count = numbers.readMapStart();
          count > 0;
          count = count > 1 ? count - 1 : numbers.mapNext()) {
        header.put(
            new String(take(numbers.readLong()), UTF_8),
            new String(take(numbers.readLong()), UTF_8));
      }
      marker = take(MARKER_BYTES);
    }

    @Override
    public byte @Nullable [] next() throws IOException {
      while (left == 0) {
        require(rest.available() == 0);
        in.mark(1);
        if (in.read() < 0) {
          return null;
        }
        in.reset();
        readBlock();
      }
      left--;
      int start = block.length - rest.available();
      GenericDatumReader.skip(schema, records);
      return Arrays.copyOfRange(block, start, block.length - rest.available());
    }

    private void readBlock() throws IOException {
      left = numbers.readLong();
      long length = numbers.readLong();
      boolean summed = compression == Compression.SNAPPY;
      byte[] unpacked =
          compression.unpack(take(summed ? length - Integer.BYTES : length), Limits.BLOCK_BYTES);
      if (unpacked == null) {
        throw file.refusal(TOO_LARGE);
      }
      if (summed) {
        CRC32 sum = new CRC32();
        sum.update(unpacked);
        require((int) sum.getValue() == ByteBuffer.wrap(take(Integer.BYTES)).getInt());
      }
      require(Arrays.equals(marker, take(MARKER_BYTES)));
      // Only a record of nothing but nulls takes no bytes.
      require(left >= 0 && left <= Math.max(unpacked.length, Limits.AVRO_VALUES));
      block = unpacked;
      rest = new ByteArrayInputStream(block);
      records = DecoderFactory.get().directBinaryDecoder(rest, null);
    }

    private byte[] take(long length) throws IOException {
      require(length >= 0 && length <= file.size());
      if (length > Limits.BLOCK_BYTES) {
        throw file.refusal(TOO_LARGE);
      }
      byte[] bytes = in.readNBytes((int) length);
      require(bytes.length == length);
      return bytes;
    }

    private void require(boolean sound) {
      if (!sound) {
        throw file.damaged(format());
      }
    }
  }
}
