package io.refinery.connectors.topic;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.Utf8;
import io.refinery.connectors.registry.WireReader;
import io.refinery.contracts.flow.Format;
import io.refinery.engine.logs.LogLayout;
import io.refinery.engine.value.Text;
import io.refinery.schemas.SchemaType;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the bytes of a record look like.
 *
 * @param format the one that reads them, if any does
 * @param delimiter between the cells of CSV, if it is not the comma
 */
public record FormatGuess(String description, @Nullable Format format, @Nullable String delimiter) {
  private static final int SEEN = 4096;

  private FormatGuess(String description, @Nullable Format format) {
    this(description, format, null);
  }

  /** The type is that of the schema which the bytes name, where the registry has told it. */
  public static FormatGuess of(byte[] bytes, @Nullable SchemaType type) {
    if (type != null || WireReader.isFramedJson(bytes)) {
      SchemaType known = type == null ? SchemaType.JSON : type;
      return new FormatGuess(
          known.title() + " with a schema in the registry", Format.valueOf(known.name()));
    } else if (WireReader.isFramed(bytes)) {
      return new FormatGuess("Avro or Protobuf with a schema in a registry", null);
    }
    String start = HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, 4));
    if (start.startsWith("1f8b")) {
      return new FormatGuess("gzip", null);
    } else if (start.equals("4f626a01")) {
      return new FormatGuess("a whole Avro file", null);
    } else if (start.startsWith("fffe")
        || start.startsWith("feff")
        || start.matches("(?:[2-7].00){2}")) {
      return new FormatGuess("text in UTF-16", null);
    }
    String text = new String(bytes, 0, Math.min(bytes.length, SEEN), UTF_8);
    if (text.chars().anyMatch(c -> c < ' ' && "\t\n\r\u001b".indexOf(c) < 0)) {
      return new FormatGuess("binary data without a schema's id", null);
    }
    return Utf8.isValid(bytes)
        ? ofText(text.replace("\uFEFF", "").strip())
        : new FormatGuess("text in another encoding than UTF-8", null);
  }

  private static FormatGuess ofText(String text) {
    if (text.startsWith("{") || text.matches("(?s)\\[\\s*+[{\\]].*")) {
      return new FormatGuess("JSON", Format.JSON);
    } else if (LogLayout.isShownByMost(List.of(text))) {
      return new FormatGuess("a line of a log", Format.TEXT);
    } else if (text.startsWith("<") && text.endsWith(">")) {
      return new FormatGuess("XML", Format.TEXT);
    } else if (text.contains("\t")) {
      return new FormatGuess("tab-separated text", Format.TSV);
    }
    // In prose, a space follows the sign.
    return Stream.of(",", ";", "|")
        .filter(
            sign ->
                text.contains(sign)
                    && text.replace(sign + " ", "").contains(sign)
                    && !text.startsWith("["))
        .max(
            Comparator.comparingLong(
                sign ->
                    text.chars().filter(c -> c == sign.charAt(0)).count() * 2
                        + (sign.equals(",") ? 0 : 3)))
        .map(sign -> new FormatGuess("CSV", Format.CSV, sign.equals(",") ? null : sign))
        .orElse(new FormatGuess("plain text", Format.TEXT));
  }

  /** A reason for which the bytes were not read, with what they look like instead. */
  String explain(String reason, Format tried) {
    boolean addsNothing =
        format == tried || (format == Format.TEXT && (tried == Format.CSV || tried == Format.TSV));
    String fix = format == null ? "" : ", which format: " + Text.lower(format.name()) + " reads";
    return addsNothing ? reason : reason + "; it looks like " + description + fix;
  }
}
