package io.refinery.connectors;

import static io.refinery.connectors.Written.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.value.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SheetTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          501                 | 00000               | "00501"
          123456              | 00000               | "123456"
          12345678            | 000\\-00\\-0000     | "012-34-5678"
          7                   | 0                   | 7
          0.30000000000000004 | General             | 0.3
          1.1000000000000001  | #,##0.00            | 1.1
          0.075               | 0%                  | 0.075
          12                  | 0.0 m               | 12
          1234567890123456    | 0                   | 1234567890123456
          46053               | [$-409]d-mmm-yy     | "2026-01-31"
          59                  | dd.mm.yyyy          | "1900-02-28"
          46053.395833333336  | m/d/yy h:mm         | "2026-01-31T09:30:00Z"
          46053.5             | yyyy-mm-dd          | "2026-01-31T12:00:00Z"
          0.39583333333333331 | h:mm AM/PM          | "09:30:00"
          1.5208333333333333  | [h]:mm              | "36:30:00"
          -3                  | yyyy-mm-dd          | -3
          """)
  void readsANumberAsItsFormatSays(BigDecimal stored, String format, String json)
      throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              sheet.value(0, 0, "v");
              sheet.value(1, 0, stored);
              sheet.style(1, 0).format(format).set();
            });

    assertThat(Read.of(file, "").rows()).containsExactly("{\"v\":" + json + "}");
  }

  @Test
  void countsDaysFrom1904WhereTheWorkbookDoes() throws IOException {
    Path file =
        Written.write(folder.resolve("in.xlsx"), List.of(object("day", LocalDate.of(2022, 1, 30))));
    edit(file, "xl/workbook.xml", xml -> xml.replace("date1904=\"false\"", "date1904=\"1\""));

    assertThat(Read.of(file, "").rows()).containsExactly("{\"day\":\"2026-01-31\"}");
  }

  @Test
  void skipsTitlesEmptyRowsAndFootersWithNotes() throws IOException {
    Read read = Read.of(report(), "");

    assertThat(read.rows())
        .containsExactly(
            "{\"id\":1,\"unit\\nprice\":1.5,\"Id_2\":\"7\"}",
            "{\"id\":2,\"unit\\nprice\":2,\"Id_2\":\"8\"}");
    assertThat(read.notes())
        .contains("skipped the title", "Sales in March", "on line 4", "skipped the footer");
  }

  @Test
  void readsOnlyTheRange() throws IOException {
    assertThat(Read.of(report(), "range: 'b4:$C$5'").rows())
        .containsExactly("{\"id\":1,\"unit\\nprice\":1.5}");
    assertThat(Read.of(report(), "range: 'C5:C7', header: false").rows())
        .containsExactly("{\"column_1\":1.5}", "{\"column_1\":null}", "{\"column_1\":2}");
    assertThatThrownBy(() -> Read.of(report(), "range: 'C5:A1'"))
        .hasMessageContaining("is not a range");
    assertThatThrownBy(() -> Read.of(report(), "range: 'X:Z'"))
        .hasMessageContaining("the range is empty");
  }

  @Test
  void picksASheetByNameOrNumberAndSaysWhichItLeftOut() throws IOException {
    Path file =
        book(
            (book, empty) -> {
              fill(book.newWorksheet("March"), 0, 0, "a", 3);
              fill(book.newWorksheet("2026"), 0, 0, "a", 2026);
            });

    assertThat(Read.of(file, "").rows()).containsExactly("{\"a\":3}");
    assertThat(Read.of(file, "").notes()).contains("read the sheet \"March\" and not \"2026\"");
    assertThat(Read.of(file, "sheet: 2026"))
        .isEqualTo(Read.of(file, "sheet: 3"))
        .isEqualTo(new Read(List.of("{\"a\":2026}"), List.of(), ""));
    assertThat(Read.of(file, "sheet: march").rows()).containsExactly("{\"a\":3}");
    assertThatThrownBy(() -> Read.of(file, "sheet: April"))
        .hasMessageContaining("no sheet \"April\"; it has \"Data\", \"March\", \"2026\"");
  }

  @Test
  void readsAColumnOfMixedCellsAsDelimitedTextWouldBe() throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              fill(sheet, 0, 0, "qty", 1, "2", "N/A");
              fill(sheet, 0, 1, "zip", 10001, "00501", 7);
              fill(sheet, 0, 2, "n", 1, "N/A", 3);
            });

    assertThat(Read.of(file, "").rows())
        .containsExactly(
            "{\"qty\":1,\"zip\":\"10001\",\"n\":1}",
            "{\"qty\":2,\"zip\":\"00501\",\"n\":null}",
            "{\"qty\":null,\"zip\":\"7\",\"n\":3}");
  }

  @Test
  void passesOverACoverSheet() throws IOException {
    Path file =
        book(
            (book, cover) -> {
              fill(cover, 0, 0, "Read me", "Exported from the till", "Prices include all taxes");
              fill(book.newWorksheet("March"), 0, 0, "a", 3);
            });

    assertThat(Read.of(file, "").rows()).containsExactly("{\"a\":3}");
    assertThat(Read.of(file, "sheet: 1").rows()).hasSize(2);
  }

  @Test
  void keepsTextThatANumberCellWouldSpellOtherwise() throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              fill(sheet, 0, 0, "version", 1.1, "1.10", 1.2);
              fill(sheet, 0, 1, "part", "1e3", 2.5, 7);
              fill(sheet, 0, 2, "code", "10", "20", 30);
            });

    assertThat(Read.of(file, "").rows())
        .containsExactly(
            "{\"version\":\"1.1\",\"part\":\"1e3\",\"code\":\"10\"}",
            "{\"version\":\"1.10\",\"part\":\"2.5\",\"code\":\"20\"}",
            "{\"version\":\"1.2\",\"part\":\"7\",\"code\":\"30\"}");
  }

  @Test
  void spreadsMergedHeaderCellsAndLeavesOutASecondTable() throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              fill(sheet, 0, 0, "Town", null, "York", "Hull", null, "Depot", "North");
              fill(sheet, 0, 1, 2026, "Boxes", 4, 6, null, "Vans", 12);
              fill(sheet, 1, 2, "Kilos", 40, 65);
              sheet.range(0, 0, 1, 0).merge();
              sheet.range(0, 1, 0, 2).merge();
            });
    Read read = Read.of(file, "");

    assertThat(read.rows())
        .containsExactly(
            "{\"Town\":\"York\",\"2026 Boxes\":4,\"2026 Kilos\":40}",
            "{\"Town\":\"Hull\",\"2026 Boxes\":6,\"2026 Kilos\":65}");
    assertThat(read.notes()).contains("left out a second table", "skip: 5");
    assertThat(Read.of(file, "skip: 5").rows()).first().asString().contains("\"Vans\":12");
  }

  @Test
  void readsDatesThatAreStoredInIsoForm() throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              fill(sheet, 0, 0, "day", 1, 2);
              fill(sheet, 0, 1, "at", 3, 4);
              fill(sheet, 0, 2, "note", "a t=\"d\"", "b");
            });
    edit(
        file,
        "xl/worksheets/sheet1.xml",
        xml ->
            xml.replace("t=\"n\"><v>1<", "t=\"d\"><v>2026-01-31<")
                .replace("t=\"n\"><v>2<", "t=\"d\"><v>2026-02-01T00:00:00.000Z<")
                .replace("t=\"n\"><v>3<", "t=\"d\"><v>2026-01-31T09:30:00<")
                .replace("t=\"n\"><v>4<", "t=\"d\"><v>2026-02-01T00:00:00<"));

    assertThat(Read.of(file, "").rows())
        .containsExactly(
            "{\"day\":\"2026-01-31\",\"at\":\"2026-01-31T09:30:00Z\",\"note\":\"a t=\\\"d\\\"\"}",
            "{\"day\":\"2026-02-01\",\"at\":\"2026-02-01T00:00:00Z\",\"note\":\"b\"}");
  }

  @Test
  void refusesFormulasThatWereNeverCalculated() throws IOException {
    Path file =
        book(
            (book, sheet) -> {
              fill(sheet, 0, 0, "qty", 5, 0);
              fill(sheet, 0, 1, "twice", 1, 1);
            });
    edit(
        file,
        "xl/worksheets/sheet1.xml",
        xml -> xml.replace("t=\"n\"><v>1</v>", "><f>A2*2</f><v>0</v>"));
    assertThat(Read.of(file, "").rows()).hasSize(2);
    edit(
        file,
        "xl/workbook.xml",
        xml -> xml.replace("</workbook>", "<calcPr fullCalcOnLoad=\"1\"/></workbook>"));

    assertThatThrownBy(() -> Read.of(file, ""))
        .isInstanceOf(DataRefusal.class)
        .hasMessageContainingAll("formulas were never calculated", "B2");
    assertThat(Read.of(file, "range: 'A:A'").rows()).containsExactly("{\"qty\":5}", "{\"qty\":0}");
  }

  @Test
  void takesAFormulasLastResultAndNamesErrors() throws IOException {
    Path file = book((book, sheet) -> fill(sheet, 0, 0, "v", 1, 2, 3, 4));
    edit(
        file,
        "xl/worksheets/sheet1.xml",
        xml ->
            xml.replace("t=\"n\"><v>1</v>", "><f>6*7</f><v>42</v>")
                .replace("t=\"n\"><v>2</v>", "t=\"e\"><f>1/0</f><v>#DIV/0!</v>")
                .replace("t=\"n\"><v>3</v>", "t=\"e\"><v>#N/A</v>")
                .replace("t=\"n\"><v>4</v>", "><f>1+1</f>"));
    Read read = Read.of(file, "");

    assertThat(read.rows()).containsExactly("{\"v\":42}");
    assertThat(String.join("\n", read.unreadable()))
        .contains(
            "the cell A3 holds the error \"#DIV/0!\"",
            "A4 holds the error \"#N/A\"",
            "A5 holds a formula that was never");
    assertThat(Read.of(file, "nulls: ['#N/A']").rows())
        .containsExactly("{\"v\":42}", "{\"v\":null}");
  }

  @Test
  void refusesZipBombsOtherZipFilesAndOldWorkbooks() throws IOException {
    Path bomb = book((book, sheet) -> fill(sheet, 0, 0, "v", 1));
    edit(bomb, "xl/worksheets/sheet1.xml", xml -> xml + " ".repeat(40_000_000));
    Path archive = folder.resolve("rows.zip");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
      zip.putNextEntry(new ZipEntry("rows.csv"));
    }
    byte[] old = {(byte) 0xD0, (byte) 0xCF, 0x11, (byte) 0xE0, 0};

    assertThatThrownBy(() -> Read.of(bomb, "")).hasMessageContaining("200 times its size");
    assertThatThrownBy(() -> Read.of(archive, ""))
        .hasMessageContaining("a zip file, but not an .xlsx workbook");
    assertThatThrownBy(() -> Read.of(folder.resolve("in.xls"), old, ""))
        .hasMessageContaining("save it as .xlsx");
  }

  @Test
  void writesAsTextWhatExcelWouldRunOrRound() {
    Map<String, Object> row =
        object(
            "=name",
            "=1+1",
            "id",
            1234567890123456L,
            "third",
            new BigDecimal("0.3333333333333333"),
            "old",
            LocalDate.of(1899, 1, 1),
            "fine",
            Instant.parse("2026-01-31T09:30:00.123456Z"),
            "nan",
            Double.NaN,
            "list",
            List.of(1L));
    Map<String, Object> texts = new LinkedHashMap<>(row);
    texts.replaceAll((name, value) -> Values.text(value));

    assertThat(Written.values(Written.write(folder.resolve("out.xlsx"), List.of(row))))
        .containsExactly(texts);
  }

  @Test
  void readsBackTheRowsThatItWrote() {
    Random random = new Random(7);
    List<String> pieces =
        List.of(
            "007", " ", "=A1", "Zoë😀", "\r\n", "\u0001", "_x000D_", "_x0041", "<&>", "\"", "NA",
            "#N/A");
    Supplier<Map<String, Object>> rows =
        () ->
            object(
                "text",
                    random
                        .ints(random.nextInt(4), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining()),
                "n", random.nextInt(5) == 0 ? null : random.nextLong() / 10_000,
                "price", BigDecimal.valueOf(random.nextInt() * 10L + 1, 1 + random.nextInt(9)),
                "yes", random.nextBoolean(),
                "day", LocalDate.ofEpochDay(random.nextInt(2_000_000) - 25_000),
                "clock", LocalTime.ofNanoOfDay(random.nextInt(86_400_000) * 1_000_000L),
                "at", Instant.ofEpochMilli(random.nextLong(250_000_000_000_000L)));
    for (int round = 0; round < 12; round++) {
      List<Map<String, Object>> written = Stream.generate(rows).limit(1L + 20L * round).toList();

      assertThat(Written.values(Written.write(folder.resolve("out.xlsx"), written)))
          .isEqualTo(written);
    }
  }

  @Test
  void neverTruncatesACellOrASheet() {
    Row row = Written.row(object("a", 1L));
    try (RowSink sink = Written.sink(folder.resolve("out.xlsx"), RowSchema.UNKNOWN)) {
      assertThat(sink.write(Written.row(object("a", "x".repeat(32_768)))).reason())
          .contains("32,767");
      assertThat(IntStream.range(1, 1_048_576).filter(i -> sink.write(row) != null).count())
          .isZero();
      assertThatThrownBy(() -> sink.write(row))
          .isInstanceOf(DataRefusal.class)
          .hasMessageContaining("1,048,576 rows");
    }
  }

  private Path report() throws IOException {
    return book(
        (book, sheet) -> {
          fill(sheet, 1, 1, "Sales in March", null, "id", 1, null, 2, null, "Source: our shop");
          fill(sheet, 3, 2, "unit\nprice", 1.5, null, 2);
          fill(sheet, 3, 3, "Id", "7", null, "8");
        });
  }

  /** Fills a column downwards. */
  private static void fill(Worksheet sheet, int firstRow, int column, Object... cells) {
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] instanceof Number number) {
        sheet.value(firstRow + i, column, number);
      } else {
        sheet.value(firstRow + i, column, (String) cells[i]);
      }
    }
  }

  private Path book(BiConsumer<Workbook, Worksheet> content) throws IOException {
    Path file = folder.resolve("in.xlsx");
    try (OutputStream out = Files.newOutputStream(file);
        Workbook book = new Workbook(out, "Test", null)) {
      content.accept(book, book.newWorksheet("Data"));
    }
    return file;
  }

  private static void edit(Path file, String part, UnaryOperator<String> change)
      throws IOException {
    ByteArrayOutputStream changed = new ByteArrayOutputStream();
    try (ZipFile zip = new ZipFile(file.toFile());
        ZipOutputStream out = new ZipOutputStream(changed)) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String xml = new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
        out.putNextEntry(new ZipEntry(entry.getName()));
        out.write((entry.getName().equals(part) ? change.apply(xml) : xml).getBytes(UTF_8));
      }
    }
    Files.write(file, changed.toByteArray());
  }
}
