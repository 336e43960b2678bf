package io.refinery.engine.steps.meanings;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import com.google.i18n.phonenumbers.PhoneNumberUtil.PhoneNumberFormat;
import com.google.i18n.phonenumbers.Phonenumber.PhoneNumber;
import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meanings.Country;
import io.refinery.engine.meanings.Phone;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Cells;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import io.refinery.engine.step.Takes;
import io.refinery.engine.value.Failure;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Step(
    op = "normalize_phone",
    plain = "Writes all phone numbers in one way.",
    words = "telephone, mobile, phone format",
    category = Category.MEANINGS,
    help =
        "Writes phone numbers in one form. One that cannot be dialled is an error, and so is an extension in e164, which has no place for it.",
    suggestedFor = "phone",
    examples =
        @Example(
            step = "{op: normalize_phone, column: tel, country: DE}",
            input = {
              "{\"tel\":\"030 / 123456\"}",
              "{\"tel\":\"+1 (212) 555-0100\"}",
              "{\"tel\":\"110\"}"
            },
            output = {"{\"tel\":\"+4930123456\"}", "{\"tel\":\"+12125550100\"}"},
            rejects = "\"110\" is not a phone number"))
record NormalizePhone(
    @Inline Cells cells,
    @Shown("Country of numbers without a code")
        @Param("The country of numbers that have no country code.")
        @Nullable String country,
    @Shown(
            value = "Write them as",
            choices = {"e164=+4930123456", "international=+49 30 123456", "national=030 123456"})
        @Param(
            value = "The form that they get. Only numbers of the country become national.",
            otherwise = "e164")
        Form to)
    implements Operation {

  enum Form {
    E164,
    INTERNATIONAL,
    NATIONAL
  }

  @Override
  public RowAction compile(Scope scope) {
    Locale home = country == null ? null : Country.find(country);
    if (country != null && home == null) {
      throw scope.refusal(
          "country", "\"" + country + "\" is not a country", "write it like DE or Germany");
    }
    String region = home == null ? null : home.getCountry();
    PhoneNumberFormat format = PhoneNumberFormat.valueOf(to.name());
    return cells.edit(
        scope, Takes.TEXT, type -> Type.STRING, text -> normalize(text, region, format));
  }

  private Object normalize(String text, @Nullable String region, PhoneNumberFormat format) {
    PhoneNumber number = Phone.parse(text, region);
    if (number == null) {
      boolean lacksCountry = region == null && !text.contains("+");
      return Failure.of(
          text,
          lacksCountry
              ? "has no country code, and the step names no country"
              : "is not a phone number");
    } else if (number.hasExtension() && to == Form.E164) {
      return Failure.of(text, "has an extension; to: international keeps it");
    }
    PhoneNumberUtil plans = PhoneNumberUtil.getInstance();
    // A foreign number is another number without its country code.
    boolean foreign =
        region == null
            || !plans.getRegionCodesForCountryCode(number.getCountryCode()).contains(region);
    return plans.format(
        number, to == Form.NATIONAL && foreign ? PhoneNumberFormat.INTERNATIONAL : format);
  }
}
