package io.refinery.connectors;

import java.text.Normalizer;
import java.util.Set;

/** Names as Avro and Protobuf can hold them: of ASCII letters, digits and underscores. */
public final class SchemaNames {
  private SchemaNames() {}

  public static String legal(String name) {
    StringBuilder legal = new StringBuilder();
    Normalizer.normalize(name, Normalizer.Form.NFD)
        .codePoints()
        .filter(c -> Character.getType(c) != Character.NON_SPACING_MARK)
        .mapToObj(SchemaNames::spell)
        .forEach(legal::append);
    return legal.isEmpty() || Character.isDigit(legal.charAt(0)) ? "_" + legal : legal.toString();
  }

  /** A legal name that is not among those taken, which it joins. */
  public static String claim(String name, Set<String> taken) {
    String legal = legal(name);
    String free = legal;
    for (int repeat = 2; !taken.add(free); repeat++) {
      free = legal + "_" + repeat;
    }
    return free;
  }

  private static String spell(int c) {
    if (!Character.isLetterOrDigit(c)) {
      return "_";
    }
    return c < 0x80 ? Character.toString(c) : "u%04x".formatted(c);
  }
}
