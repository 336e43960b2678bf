package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import java.util.regex.Pattern;

@Means(
    name = "email",
    help = "An e-mail address. Only its form is checked.",
    valid = {"zoe@example.org", "o'neil+news@mail.example", "zoë@bücher.example"},
    invalid = {"not an address", "a@b", "a..b@example.org", "a@example..org", " a@example.org"},
    hints = {"email", "mail"})
public final class Email implements Rule {
  private static final String ATOM = "[\\p{L}\\p{M}\\p{N}!#$%&'*+/=?^_`{|}~-]++";
  private static final Pattern LOCAL_PART = Pattern.compile(ATOM + "(\\." + ATOM + ")*+");
  private static final int LONGEST_LOCAL_PART = 64;

  public static boolean isAddress(String text) {
    int at = text.indexOf('@');
    return at > 0
        && at <= LONGEST_LOCAL_PART
        && LOCAL_PART.matcher(text).region(0, at).matches()
        && Hosts.isDomain(text.substring(at + 1));
  }

  @Override
  public boolean accepts(Cell cell) {
    return isAddress(cell.text());
  }
}
