package io.refinery.service.catalog;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The version of a thing that a change was based on.
 *
 * @param number 0 if there was no such thing
 * @param accepted when a flow's version was accepted, which tells it from the same number of a flow
 *     that was deleted and published anew
 */
public record BaseVersion(int number, @Nullable String accepted) {
  private static final Pattern FORM = Pattern.compile("\"?(\\d{1,9})(?:@([-:\\w]{1,40}))?\"?");

  /** Reads "3" or "3@2026-01-31T09:30:00Z". Any other text is {@link DeclinedException}. */
  public static BaseVersion parse(String name, String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches()) {
      throw DeclinedException.refused(
          name,
          "If-Match takes the version that the change is based on, such as \"3\", or \"0\" for none");
    }
    return new BaseVersion(Integer.parseInt(parts.group(1)), parts.group(2));
  }

  String text() {
    return accepted == null ? String.valueOf(number) : number + "@" + accepted;
  }
}
