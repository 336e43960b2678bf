package io.refinery.connectors.file;

import io.refinery.connectors.RowSink;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.row.Row;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.Failure;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Lines for a file, which wait as bytes until their turn. */
public final class TextPortion implements RowSink.Portion {
  /** Writes a row, or says why not and writes nothing. */
  public interface Lines {
    @Nullable Failure write(Row row, ByteSink out);

    /** See {@link RowSink.Portion#writerOf}. */
    default @Nullable IntConsumer writerOf(RowBatch batch, ByteSink out) {
      return null;
    }
  }

  private final OutputFile file;
  private final Lines lines;
  private final ByteSink bytes = new ByteSink(1 << 18);

  public TextPortion(OutputFile file, Lines lines) {
    this.file = file;
    this.lines = lines;
  }

  @Override
  public @Nullable Failure write(Row row) {
    return lines.write(row, bytes);
  }

  @Override
  public @Nullable IntConsumer writerOf(RowBatch batch) {
    return lines.writerOf(batch, bytes);
  }

  @Override
  public int size() {
    return bytes.size();
  }

  @Override
  public void append() {
    file.append(bytes);
  }
}
