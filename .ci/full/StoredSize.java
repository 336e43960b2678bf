import io.refinery.contracts.report.ProfileLevel;
import io.refinery.engine.profile.Profile;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import java.util.List;

/** Prints the stored bytes of a profile of ever-new values, at a tenth of the rows and at all. */
public final class StoredSize {
  public static void main(String[] arguments) {
    long rows = Long.parseLong(arguments[0]);
    Shape shape = Shape.of(List.of("number", "code"));
    Profile profile = new Profile(ProfileLevel.ADVANCED);
    for (long row = 1; row <= rows; row++) {
      List<Object> values = List.of(row * 7_919 % rows + rows, "c" + (row + rows));
      profile.add(Row.of(shape, values, new Origin.Numbered(row)));
      if (row == rows / 10 || row == rows) {
        System.out.println(profile.toBytes().length);
      }
    }
  }
}
