package io.refinery.engine.steps.meanings;

import io.refinery.contracts.declaration.Inline;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.meanings.Country;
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

@Step(
    op = "normalize_country",
    plain = "Writes all countries in one way.",
    words = "country code, iso, country name",
    category = Category.MEANINGS,
    help = "Writes countries in one form, whether they come as codes or as names.",
    suggestedFor = "country",
    examples =
        @Example(
            step = "{op: normalize_country, column: to}",
            input = {
              "{\"to\":\"Deutschland\"}",
              "{\"to\":\"U.S.A.\"}",
              "{\"to\":\"na\"}",
              "{\"to\":\"Atlantis\"}"
            },
            output = {"{\"to\":\"DE\"}", "{\"to\":\"US\"}", "{\"to\":\"NA\"}"},
            rejects = "\"Atlantis\" is not a country"))
record NormalizeCountry(
    @Inline Cells cells,
    @Shown(
            value = "Write them as",
            choices = {
              "alpha2=Two letters, as DE",
              "alpha3=Three letters, as DEU",
              "name=English names"
            })
        @Param(
            value = "The ISO code of two or three letters, or the English name.",
            otherwise = "alpha2")
        Form to)
    implements Operation {

  enum Form {
    ALPHA2,
    ALPHA3,
    NAME
  }

  @Override
  public RowAction compile(Scope scope) {
    return cells.edit(scope, Takes.TEXT, type -> Type.STRING, this::normalize);
  }

  private Object normalize(String text) {
    Locale country = Country.find(text);
    if (country == null) {
      return Failure.of(text, "is not a country");
    }
    return switch (to) {
      case ALPHA2 -> country.getCountry();
      case ALPHA3 -> country.getISO3Country();
      case NAME -> country.getDisplayCountry(Locale.ENGLISH);
    };
  }
}
