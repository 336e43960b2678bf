package io.refinery.connectors.parquet;

import io.refinery.connectors.file.Compression;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.Limits;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;

/**
 * One column's pages in one row group, read one at a time. Parquet's own file reader needs Hadoop,
 * and holds a whole row group, which can be larger than the heap.
 */
final class Pages implements PageReader {
  private static final int BUFFER = 2048;

  private final InputFile file;
  private final InputStream in;
  private final Compression compression;
  private final long values;
  private long valuesRead;
  private @Nullable PageHeader ahead;

  Pages(InputFile file, ColumnChunkMetaData chunk) {
    this.file = file;
    in = new BufferedInputStream(file.stream(chunk.getStartingPos()), BUFFER);
    values = chunk.getValueCount();
    compression =
        switch (chunk.getCodec()) {
          case UNCOMPRESSED -> Compression.NONE;
          case SNAPPY -> Compression.SNAPPY;
          case GZIP -> Compression.GZIP;
          case BROTLI -> Compression.BROTLI;
          case ZSTD -> Compression.ZSTANDARD;
          case LZ4 -> Compression.LZ4_FRAMED;
          case LZ4_RAW -> Compression.LZ4;
          case LZO ->
              throw file.refusal(
                  "its codec LZO cannot be read; write it with snappy, gzip or zstd");
        };
  }

  @Override
  public long getTotalValueCount() {
    return values;
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = nextHeader();
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        ahead = header;
        return null;
      }
      DictionaryPageHeader words = header.getDictionary_page_header();
      int size = header.getUncompressed_page_size();
      require(words.getNum_values() <= size);
      return new DictionaryPage(
          unpack(body(header), size), words.getNum_values(), encoding(words.getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public @Nullable DataPage readPage() {
    try {
      while (valuesRead < values) {
        PageHeader header = nextHeader();
        byte[] body = body(header);
        DataPage page =
            switch (header.getType()) {
              case DATA_PAGE -> firstVersion(header, body);
              case DATA_PAGE_V2 -> secondVersion(header, body);
              default -> null;
            };
        if (page != null && page.getValueCount() > 0) {
          valuesRead += page.getValueCount();
          return page;
        }
      }
      return null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataPage firstVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeader data = header.getData_page_header();
    return new DataPageV1(
        unpack(body, header.getUncompressed_page_size()),
        data.getNum_values(),
        header.getUncompressed_page_size(),
        null,
        encoding(data.getRepetition_level_encoding()),
        encoding(data.getDefinition_level_encoding()),
        encoding(data.getEncoding()));
  }

  /** Here the levels stand before the values, and are never packed. */
  private DataPage secondVersion(PageHeader header, byte[] body) throws IOException {
    DataPageHeaderV2 data = header.getData_page_header_v2();
    int repetitions = data.getRepetition_levels_byte_length();
    int levels = repetitions + data.getDefinition_levels_byte_length();
    byte[] rest = Arrays.copyOfRange(body, levels, body.length);
    return DataPageV2.uncompressed(
        data.getNum_rows(),
        data.getNum_nulls(),
        data.getNum_values(),
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, levels - repetitions),
        encoding(data.getEncoding()),
        data.isIs_compressed()
            ? unpack(rest, header.getUncompressed_page_size() - levels)
            : BytesInput.from(rest),
        null);
  }

  private PageHeader nextHeader() throws IOException {
    PageHeader header = ahead == null ? Util.readPageHeader(in) : ahead;
    ahead = null;
    return header;
  }

  private byte[] body(PageHeader header) throws IOException {
    int length = header.getCompressed_page_size();
    require(length <= file.size());
    if (Math.max(length, header.getUncompressed_page_size()) > Limits.BLOCK_BYTES) {
      throw file.refusal(
          "a page of it is larger than the limit of " + (Limits.BLOCK_BYTES >> 20) + " MiB");
    }
    byte[] body = new byte[length];
    require(in.readNBytes(body, 0, length) == length);
    if (header.isSetCrc()) {
      CRC32 sum = new CRC32();
      sum.update(body);
      require((int) sum.getValue() == header.getCrc());
    }
    return body;
  }

  private BytesInput unpack(byte[] packed, int size) throws IOException {
    byte[] bytes = size == 0 ? new byte[0] : compression.unpack(packed, size);
    require(bytes != null && bytes.length == size);
    return BytesInput.from(bytes);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private void require(boolean sound) {
    if (!sound) {
      throw file.damaged(ParquetInput.NAME);
    }
  }
}
