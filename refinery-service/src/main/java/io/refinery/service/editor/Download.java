package io.refinery.service.editor;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.OutputFile;
import io.refinery.connectors.file.Scratch;
import io.refinery.contracts.DataFailure;
import io.refinery.contracts.flow.Format;
import io.refinery.engine.row.RowSchema;
import io.refinery.runner.spill.SpillSpace;
import io.refinery.runner.spill.SpillingWorkspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * A draft's rows as a file that waits to be sent, and is then removed.
 *
 * @param rejected how many records are not in it, as a step or the format rejected them
 * @param marked how many texts got an apostrophe, so that a spreadsheet does not run them
 */
public record Download(Path file, long rejected, long marked) {
  /** A workbook, CSV that is safe to open in a spreadsheet, or CSV as a target would get it. */
  public enum Kind {
    XLSX,
    CSV,
    EXACT_CSV
  }

  static Download of(Kind kind, RowSchema rowSchema, ToLongFunction<RowSink> writing) {
    try {
      Path file = Files.createTempFile(Scratch.folder(), "refinery-", ".tmp");
      Format format = kind == Kind.XLSX ? Format.XLSX : Format.CSV;
      Function<RowSchema, RowSink> plain =
          columns -> FileFormats.write(OutputFile.create(file), format, columns, true);
      try (RowSink sink =
          kind == Kind.CSV ? new FormulaGuard(rowSchema, plain) : plain.apply(rowSchema)) {
        long rejected = writing.applyAsLong(sink);
        sink.finish();
        sink.commit();
        return new Download(
            file, rejected, sink instanceof FormulaGuard guard ? guard.marked() : 0);
      } catch (RuntimeException e) {
        Files.delete(file);
        throw e;
      }
    } catch (IOException e) {
      throw new DataFailure("the download could not be prepared", e);
    }
  }

  static Download of(Kind kind, DraftRun run) {
    Sheet sheet = run.sheet();
    long bySteps =
        run.path().stream().mapToLong(node -> run.sheetOf(node).counts().rejected()).sum();
    return of(
        kind,
        sheet.rowSchema(),
        sink -> {
          try (SpillingWorkspace workspace =
              new SpillingWorkspace(SpillSpace.ofThisProcess(), StepRun.readersOf(sheet.rows()))) {
            sink.start(workspace);
            long[] refused = {0};
            sheet.rows().forEach(row -> refused[0] += sink.write(row.copy()) == null ? 0 : 1);
            sink.flush((row, reject) -> refused[0]++);
            return bySteps + refused[0];
          }
        });
  }

  public void sendTo(OutputStream out) throws IOException {
    try {
      Files.copy(file, out);
    } finally {
      Files.delete(file);
    }
  }
}
