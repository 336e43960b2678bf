package io.refinery.service.dataset;

import io.refinery.connectors.RowSource;
import io.refinery.connectors.file.FileFormats;
import io.refinery.connectors.file.InputFile;
import io.refinery.contracts.declaration.Binder;
import io.refinery.contracts.document.Documents;
import io.refinery.contracts.flow.DeclaredColumn;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.RowSchema;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A file on its way in.
 *
 * @param file its name, for messages and for the format that its extension stands for
 * @param options a source's options, as YAML or JSON
 */
public record Upload(String file, String options, InputStream content) {

  /**
   * The options, with what they leave open filled in.
   *
   * @param frozen the columns that the rows must fit, whose text is not to be read as anything else
   */
  ReadOptions readOptions(KeptOptions all, ReadOptions.Inference types, RowSchema frozen) {
    ReadOptions given = Binder.bind(Documents.parse(all.text()), ReadOptions.class);
    Map<String, DeclaredColumn> columns = new LinkedHashMap<>(given.columns());
    for (Column column : frozen.columns()) {
      if (column.type() == Type.STRING) {
        columns.put(column.name(), new DeclaredColumn(Type.STRING, null, null));
      }
    }
    Format byName =
        FileFormats.byExtension(
            Path.of("upload" + file.replaceFirst("(?s)^.*?((\\.\\w{1,16}){1,2})?$", "$1")));
    return new ReadOptions(
        given.format() == null ? byName : given.format(),
        columns,
        given.types() == null ? types : given.types(),
        given.nulls(),
        given.delimiter(),
        given.quote(),
        given.header(),
        given.skip(),
        given.footer(),
        given.encoding(),
        given.sheet(),
        given.range(),
        given.pad(),
        given.records());
  }

  RowSource read(Path copy, ReadOptions settled) throws IOException {
    return FileFormats.read(new InputFile(file, FileChannel.open(copy)), settled.format(), settled);
  }
}
