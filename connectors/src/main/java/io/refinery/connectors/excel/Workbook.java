package io.refinery.connectors.excel;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.DataRefusal;
import io.refinery.connectors.file.InputFile;
import io.refinery.connectors.file.TemporaryFiles;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;

/** Opens a workbook, once it is known to be safe to, and picks its sheet. */
final class Workbook {
  private static final int BUFFER = 64 * 1024;
  private static final String WORKBOOK_PART = ".*workbook[^/]*\\.xml";
  private static final Pattern UNCALCULATED = Pattern.compile("\\sfullCalcOnLoad=[\"'](1|true)");

  private final InputFile file;
  private final List<String> notes;
  private final Set<String> withIsoDates = new HashSet<>();

  /** Whether its writer asks for the formulas to be worked out when it is opened. */
  private boolean uncalculated;

  private Workbook(InputFile file, List<String> notes) {
    this.file = file;
    this.notes = notes;
  }

  /** Gives the rows of the sheet that the options name, or else of the first that has any. */
  static void read(
      InputFile file,
      ReadOptions options,
      CellRange area,
      List<String> notes,
      Consumer<SheetRow> rows) {
    // The library would hold the whole workbook in memory, if it had no file to open by name.
    Path copy = TemporaryFiles.copyToScratch(file);
    try {
      Workbook workbook = new Workbook(file, notes);
      boolean styled = workbook.inspect(copy);
      if (!workbook.withIsoDates.isEmpty()) {
        Path original = copy;
        try {
          copy = TemporaryFiles.createPrivate();
          IsoDates.mark(original, workbook.withIsoDates, copy);
        } finally {
          TemporaryFiles.discard(original);
        }
      }
      try (ReadableWorkbook book =
          new ReadableWorkbook(copy.toFile(), new ReadingOptions(styled, true))) {
        Sheet sheet =
            options.sheet() == null
                ? workbook.firstWithData(book)
                : workbook.named(book, options.sheet());
        SheetReader reader = new SheetReader(book.isDate1904(), area, options);
        reader.read(sheet, rows, notes);
        String unknown = workbook.uncalculated ? reader.formulaWithoutResult() : null;
        if (unknown != null) {
          throw file.refusal(
              "its formulas were never calculated, so those such as "
                  + unknown
                  + " have no result; open the workbook in a spreadsheet program and save it again, or leave them out with the option range");
        }
      }
    } catch (DataRefusal | DataFailure e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw file.refusal(
          "this workbook is damaged, cut off or of an unusual kind; open it and save it again as .xlsx");
    } finally {
      TemporaryFiles.discard(copy);
    }
  }

  /**
   * Unpacks every part, as the sizes that a zip file states may be false. Says if it has styles.
   */
  private boolean inspect(Path copy) throws IOException {
    long left = Math.max(Limits.WORKBOOK_ALLOWANCE, file.size() * Limits.UNPACKING_RATIO);
    byte[] buffer = new byte[BUFFER];
    try (ZipFile zip = new ZipFile(copy.toFile())) {
      if (zip.stream().noneMatch(part -> Text.lower(part.getName()).matches(WORKBOOK_PART))) {
        throw file.refusal(
            "this is a zip file, but not an .xlsx workbook; unpack it, or save it as .xlsx");
      }
      for (ZipEntry part : Collections.list(zip.entries())) {
        boolean held =
            Text.lower(part.getName()).matches(".*(sharedstrings|styles|workbook|types)[^/]*");
        CRC32 sum = new CRC32();
        IsoDates.Watch dates = new IsoDates.Watch();
        long size = 0;
        try (InputStream in = zip.getInputStream(part)) {
          for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            sum.update(buffer, 0, count);
            dates.add(buffer, count);
            size += count;
            refuseExcess(size > left, held && size > Limits.WORKBOOK_PART_BYTES);
          }
        }
        if (sum.getValue() != part.getCrc()) {
          throw file.damaged(".xlsx");
        }
        left -= size;
        if (dates.hasSeen() && Text.lower(part.getName()).matches(".*sheets/[^/]*\\.xml")) {
          withIsoDates.add(part.getName());
        } else if (Text.lower(part.getName()).matches(WORKBOOK_PART)) {
          try (InputStream in = zip.getInputStream(part)) {
            uncalculated |= UNCALCULATED.matcher(new String(in.readAllBytes(), UTF_8)).find();
          }
        }
      }
      return zip.stream().anyMatch(part -> Text.lower(part.getName()).endsWith("styles.xml"));
    }
  }

  private void refuseExcess(boolean ofAll, boolean ofPart) {
    if (ofAll) {
      throw file.refusal(
          "it unpacks to more than the limit of "
              + Limits.UNPACKING_RATIO
              + " times its size; if you trust it, save the sheet as CSV");
    } else if (ofPart) {
      throw file.refusal(
          "its texts or styles take more than the limit of "
              + (Limits.WORKBOOK_PART_BYTES >> 20)
              + " MiB; save the sheet as CSV");
    }
  }

  /** A sheet that is called 2024 wins over the 2024th. */
  private Sheet named(ReadableWorkbook book, String name) {
    List<Sheet> sheets = book.getSheets().toList();
    int position = Shape.of(sheets.stream().map(Sheet::getName).toList()).find(name);
    if (position == Shape.ABSENT && name.matches("[1-9][0-9]{0,5}")) {
      position = Integer.parseInt(name) - 1;
    }
    if (position == Shape.ABSENT || position >= sheets.size()) {
      throw file.refusal("there is no sheet " + Values.quote(name) + "; it has " + names(sheets));
    }
    return sheets.get(position);
  }

  private Sheet firstWithData(ReadableWorkbook book) throws IOException {
    List<Sheet> filled = new ArrayList<>();
    for (Sheet sheet : book.getSheets().toList()) {
      if (SheetReader.hasData(sheet)) {
        filled.add(sheet);
      }
    }
    if (filled.isEmpty()) {
      throw file.refusal("the workbook is empty");
    }
    List<Sheet> visible =
        filled.stream().filter(sheet -> sheet.getVisibility() == SheetVisibility.VISIBLE).toList();
    Sheet first = visible.isEmpty() ? filled.get(0) : visible.get(0);
    for (int index = 0; visible.size() > 1 && index < visible.size(); index++) {
      if (!SheetReader.isCover(visible.get(index))) {
        first = visible.get(index);
        break;
      }
    }
    filled.remove(first);
    if (!filled.isEmpty()) {
      notes.add(
          "read the sheet "
              + Values.quote(first.getName())
              + " and not "
              + names(filled)
              + "; the option sheet names the one to read");
    }
    return first;
  }

  private static String names(List<Sheet> sheets) {
    return sheets.stream()
        .map(sheet -> Values.quote(sheet.getName()))
        .collect(Collectors.joining(", "));
  }
}
