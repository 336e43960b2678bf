package io.refinery.connectors.file;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.flow.Format;
import io.refinery.contracts.flow.Target;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How a file is written.
 *
 * @param header whether delimited text or a sheet starts with the columns' names
 * @param delimiter stands between the cells of delimited text
 * @param description what the file holds, for the formats that can say so
 */
public record WriteOptions(
    Format format, boolean header, char delimiter, @Nullable String description) {
  public static WriteOptions of(Format format, boolean header) {
    return new WriteOptions(format, header, format == Format.TSV ? '\t' : ',', null);
  }

  /** What a target says, once its format is settled. */
  public static WriteOptions of(Target target, Format format) {
    String given = target.delimiter();
    char delimiter = of(format, true).delimiter();
    if (given != null) {
      if (format != Format.CSV && format != Format.TSV) {
        throw new Refusal(
            target.node().nearest("delimiter").span(),
            "only delimited text has a delimiter",
            "remove it, or write the file as csv");
      }
      delimiter = given.length() == 1 ? given.charAt(0) : '\t';
    }
    return new WriteOptions(format, target.header(), delimiter, target.description());
  }

  /** What a stream's folder is to hold, or a {@link Refusal}. */
  public static WriteOptions ofFolder(Target target) {
    String name = target.name().replaceFirst("/+$", "");
    Format format =
        target.format() != null ? target.format() : FileFormats.byExtension(Path.of(name));
    List<Format> rolling =
        FileFormats.all().stream().filter(FileFormat::rolls).map(FileFormat::format).toList();
    if (format == null || !rolling.contains(format)) {
      String words = rolling.stream().map(Parameter::word).collect(Collectors.joining(", "));
      throw new Refusal(
          target.node().nearest("file").span(),
          "a stream writes a folder of files as " + words.replaceFirst(", (\\w+)$", " or $1"),
          "give one of those as its format");
    }
    return of(target, format);
  }
}
