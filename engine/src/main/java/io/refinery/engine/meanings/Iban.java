package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import org.apache.commons.validator.routines.IBANValidator;

@Means(
    name = "iban",
    help = "An international bank account number with the right length and check digits.",
    valid = {"DE89 3704 0044 0532 0130 00", "gb82west12345698765432"},
    invalid = {"DE88 3704 0044 0532 0130 00", "DE89"},
    hints = "iban")
final class Iban implements Rule {
  @Override
  public boolean accepts(Cell cell) {
    return IBANValidator.getInstance().isValid(Text.upper(cell.text().replace(" ", "")));
  }
}
