package io.refinery.connectors.file;

import io.refinery.connectors.RowSink;
import io.refinery.connectors.RowSource;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.row.RowSchema;
import java.util.List;
import org.apache.avro.Schema;

/**
 * A format of files, which {@link FileFormats} finds as a service. Every run makes one of each, so
 * making one must do no work and load no library.
 */
public sealed interface FileFormat {
  Format format();

  /** In lower case, with the dot. */
  List<String> extensions();

  /** A sink that takes over the file. */
  RowSink write(OutputFile file, WriteOptions options, RowSchema rowSchema);

  /** Whether a stream may write a folder of such files. */
  default boolean rolls() {
    return true;
  }

  /** A format of text, which is read in any encoding. */
  non-sealed interface Textual extends FileFormat {
    /** Whether a file that starts so is in this format, when neither flow nor extension says. */
    default boolean resembles(String beginning) {
      return false;
    }

    /** Finds the file's columns. The source takes over the file. */
    RowSource read(TextFile text, ReadOptions options);

    /** The same, where the source may be {@linkplain RowSource#isTentative tentative}. */
    default RowSource readTentatively(TextFile text, ReadOptions options) {
      return read(text, options);
    }
  }

  /** A format that names itself in its first bytes, whatever the file is called. */
  non-sealed interface Binary extends FileFormat {
    /** Those bytes, in hexadecimal. */
    String signature();

    /** Finds the file's columns. The source takes over the file. */
    RowSource read(InputFile file, ReadOptions options);
  }

  /** A format whose files carry a schema. */
  interface WithSchema extends Binary {
    /** A sink that takes over the file, and refuses rows that do not fit the schema. */
    RowSink write(OutputFile file, Schema schema);
  }
}
