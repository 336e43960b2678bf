package io.refinery.connectors.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refinery.connectors.file.OutputColumns;
import io.refinery.engine.value.Bytes;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Keys;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Folders called {@code name=value}, as Hive, Spark and DuckDB write them. */
final class PartitionNames {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final int LONGEST = 255;
  private static final Pattern ESCAPES = Pattern.compile("(?:%[0-9A-Fa-f]{2})+");

  private PartitionNames() {}

  /** The values that a file's folders give, up to the first above {@code base} that gives none. */
  static Map<String, @Nullable String> valuesOf(String base, String file) {
    List<String> folders = new ArrayList<>();
    for (String folder : base.replaceFirst("/$", "").split("/", -1)) {
      if (isPartition(folder)) {
        folders.add(folder);
      } else {
        folders.clear();
      }
    }
    folders.addAll(List.of(file.substring(0, file.lastIndexOf('/') + 1).split("/", -1)));
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String folder : folders) {
      if (isPartition(folder)) {
        String[] sides = folder.split("=", 2);
        values.put(unescaped(sides[0]), sides[1].equals(NULL) ? null : unescaped(sides[1]));
      }
    }
    return values;
  }

  static boolean isPartition(String folder) {
    return folder.indexOf('=') > 0;
  }

  /** The name of a value's folder, or a {@link Failure}. No value can lead to another folder. */
  static Object of(String column, @Nullable Object value) {
    if (value instanceof List || value instanceof Map || value instanceof Bytes) {
      return Failure.of(
          column, "is " + Values.describe(Values.typeOf(value)) + ", which cannot name a folder");
    }
    String text =
        value == null ? NULL : value instanceof Number ? Keys.canonical(value) : Values.text(value);
    if (!Text.isWellFormed(text)) {
      return OutputColumns.halfCharacterIn(column);
    }
    String name =
        escaped(column, column.startsWith("."))
            + "="
            + escaped(text, value != null && (text.equals(NULL) || text.equalsIgnoreCase("null")));
    return name.length() > LONGEST
        ? Failure.of(column, "is too long for a folder's name, which has " + LONGEST + " bytes")
        : name;
  }

  /** {@code disguised} escapes the first letter of a word that readers give a meaning. */
  private static String escaped(String text, boolean disguised) {
    StringBuilder escaped = new StringBuilder();
    for (byte each : text.getBytes(UTF_8)) {
      boolean plain = each > 0 && (Character.isLetterOrDigit(each) || "-_.".indexOf(each) >= 0);
      if (plain && !(disguised && escaped.isEmpty())) {
        escaped.append((char) each);
      } else {
        escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits(each));
      }
    }
    return escaped.toString();
  }

  private static String unescaped(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run -> {
              String letters = URLDecoder.decode(run.group(), UTF_8);
              return Matcher.quoteReplacement(letters.contains("\uFFFD") ? run.group() : letters);
            });
  }
}
