package io.refinery.engine.meanings;

import io.refinery.engine.meaning.Cell;
import io.refinery.engine.meaning.Means;
import io.refinery.engine.meaning.Rule;
import io.refinery.engine.value.Text;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@Means(
    name = "us_state",
    help = "The name or postal code of a state of the USA, its capital district or a territory.",
    valid = {"TX", "new york", "District of Columbia"},
    invalid = {"XX", "Ontario"},
    hints = "state")
final class UsState implements Rule {
  private static final Set<String> KNOWN =
      Stream.of(
              """
      AL Alabama,AK Alaska,AZ Arizona,AR Arkansas,CA California,CO Colorado,CT Connecticut,\
      DE Delaware,FL Florida,GA Georgia,HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,\
      KS Kansas,KY Kentucky,LA Louisiana,ME Maine,MD Maryland,MA Massachusetts,MI Michigan,\
      MN Minnesota,MS Mississippi,MO Missouri,MT Montana,NE Nebraska,NV Nevada,NH New Hampshire,\
      NJ New Jersey,NM New Mexico,NY New York,NC North Carolina,ND North Dakota,OH Ohio,\
      OK Oklahoma,OR Oregon,PA Pennsylvania,RI Rhode Island,SC South Carolina,SD South Dakota,\
      TN Tennessee,TX Texas,UT Utah,VT Vermont,VA Virginia,WA Washington,WV West Virginia,\
      WI Wisconsin,WY Wyoming,DC District of Columbia,AS American Samoa,GU Guam,\
      MP Northern Mariana Islands,PR Puerto Rico,VI Virgin Islands\
      """
                  .split(",", -1))
          .flatMap(state -> Stream.of(Text.lower(state).split(" ", 2)))
          .collect(Collectors.toUnmodifiableSet());

  @Override
  public boolean accepts(Cell cell) {
    return KNOWN.contains(Text.lower(cell.text()));
  }
}
