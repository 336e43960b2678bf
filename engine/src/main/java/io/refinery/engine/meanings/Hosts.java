package io.refinery.engine.meanings;

import java.util.regex.Pattern;
import org.apache.commons.validator.routines.InetAddressValidator;

/** The forms of a host's name. No list of top-level domains is used, as a stale one loses rows. */
final class Hosts {
  private static final String LABEL = "(?!-)[\\p{L}\\p{M}\\p{N}_-]{1,63}+(?<!-)";
  private static final Pattern NAME = Pattern.compile("(" + LABEL + "\\.)*+(?=\\p{L})" + LABEL);
  private static final int LONGEST = 253;

  private Hosts() {}

  static boolean isName(String text) {
    return text.length() <= LONGEST && NAME.matcher(text).matches();
  }

  static boolean isDomain(String text) {
    int dot = text.lastIndexOf('.');
    return dot > 0 && text.length() - dot > 2 && isName(text);
  }

  static boolean isAddress(String text) {
    return text.length() <= LONGEST && InetAddressValidator.getInstance().isValid(text);
  }
}
