package io.refinery.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.refinery.connectors.file.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** What other programs put in Parquet files, beyond its specification. */
class ParquetWritersTest {
  /** The script beside it wrote it. */
  private static final Path PANDAS = Path.of("src/test/resources/parquet/pandas.parquet");

  @Test
  void readsTheDurationsAndPeriodsOfPandasAsItShowsThem() {
    assertThat(Read.of(PANDAS, "").rows())
        .containsExactly(
            """
            {"laps":["0:01:30","0:00:00.001"],"took":"1:00:00","month":"2026-01","quarter":"2026Q1",\
            "year":"2026","week":"2026-01-26/2026-02-01","day":"2026-01-31","n":672}""",
            """
            {"laps":[],"took":"-36:30:00.250","month":"1969-12","quarter":"1969Q4",\
            "year":"1969","week":"1969-12-29/1970-01-04","day":"1969-12-31","n":1}""",
            """
            {"laps":null,"took":null,"month":null,"quarter":null,\
            "year":null,"week":null,"day":null,"n":2}""");
  }

  @Test
  void keepsTheCountsOfAColumnThatIsDeclaredAsIntegers() {
    assertThat(Read.of(PANDAS, "columns: {month: integer}").rows().get(0))
        .contains("\"month\":672");
  }

  @Test
  void unpacksLz4WithOrWithoutHadoopsFrames() throws IOException {
    byte[] page = "a page of values, ".repeat(500).getBytes(UTF_8);
    byte[] bare = new byte[page.length * 2];
    int length = new Lz4Compressor().compress(page, 0, page.length, bare, 0, bare.length);
    ByteArrayOutputStream framed = new ByteArrayOutputStream();
    try (OutputStream out = new Lz4HadoopStreams().createOutputStream(framed)) {
      out.write(page);
    }

    assertThat(Compression.LZ4_FRAMED.unpack(Arrays.copyOf(bare, length), page.length))
        .isEqualTo(page);
    assertThat(Compression.LZ4_FRAMED.unpack(framed.toByteArray(), page.length)).isEqualTo(page);
  }
}
