package io.refinery.engine.meanings;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

@Means(
    name = "phone",
    help =
        "A phone number. One with a country code must fit that country's plan; of one without, only the form can be checked.",
    valid = {"+49 30 123456", "+1 (212) 555-0100", "030 123456"},
    invalid = {"+49 1", "12", "call me"},
    hints = {"phone", "telephone", "tel", "mobile", "fax"})
public final class Phone implements Rule {
  // The library would pick a number out of any text, and turn letters into digits.
  private static final Pattern FORM =
      Pattern.compile(
          "(?i)\\(?\\+?(?:[\\h()./-]{0,3}+[0-9]){6,17}+(?:,?\\h?(?:x|ext\\.?|#)\\h?[0-9]{1,7})?");

  /** The number, if it is one that can be dialled. Without a region it needs its country code. */
  public static @Nullable PhoneNumber parse(String text, @Nullable String region) {
    if (!FORM.matcher(text).matches()) {
      return null;
    }
    try {
      PhoneNumber number = PhoneNumberUtil.getInstance().parse(text, region);
      return PhoneNumberUtil.getInstance().isValidNumber(number) ? number : null;
    } catch (NumberParseException e) {
      return null;
    }
  }

  @Override
  public boolean accepts(Cell cell) {
    return cell.text().contains("+")
        ? parse(cell.text(), null) != null
        : FORM.matcher(cell.text()).matches();
  }

  @Override
  public boolean isSign(Cell valid) {
    return valid.text().contains("+") || valid.text().startsWith("(");
  }
}
