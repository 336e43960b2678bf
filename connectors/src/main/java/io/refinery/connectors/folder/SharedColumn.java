package io.refinery.connectors.folder;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Column;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A column of several files, which gets the type that it would have if they were one. */
final class SharedColumn {
  private final String name;
  private final List<Side> sides = new ArrayList<>();
  private final List<@Nullable String> folderValues = new ArrayList<>();
  private final List<String> files = new ArrayList<>();

  /**
   * The column in one file that has values in it.
   *
   * @param conversion how a text file reads it
   */
  private record Side(MemberFile file, Column column, @Nullable Conversion conversion) {
    /** How it spells values, where that is not the plain way. */
    String style() {
      return conversion == null
              || (conversion.numbers() == NumberText.PLAIN && conversion.formats().isEmpty())
          ? ""
          : conversion.numbers().mark() + conversion.formats();
    }
  }

  SharedColumn(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  /** The names of the files that have it. */
  List<String> files() {
    return files;
  }

  void add(MemberFile file, int position) {
    files.add(file.name());
    Column column = file.source().rowSchema().columns().get(position);
    // Counting the values of a file that has a schema would take a pass through it.
    TypedColumn counted =
        file.isText() || column.type() == Type.ANY ? file.source().columns().get(position) : null;
    if (counted == null || counted.values() > 0 || column.type() != Type.ANY) {
      sides.add(new Side(file, column, counted == null ? null : counted.conversion()));
    }
  }

  void addFolder(MemberFile file, @Nullable String value) {
    files.add(file.name());
    folderValues.add(value);
  }

  /** Whether its values are only spellings, from which its type is inferred. */
  boolean isText() {
    return sides.stream().allMatch(side -> side.file.isText());
  }

  /** Whether its values must be seen together: {@code 3.1} in one file, {@code 3.10} in another. */
  boolean needsSurvey() {
    if (sides.isEmpty()) {
      return false;
    }
    Side first = sides.get(0);
    boolean differs =
        sides.stream()
            .anyMatch(
                side ->
                    side.column.type() != first.column.type()
                        || !Objects.equals(side.column.finding(), first.column.finding())
                        || !side.style().equals(first.style()));
    return isText()
        ? differs || !folderValues.isEmpty() || (sides.size() > 1 && ownType() == Type.DECIMAL)
        : differs && storedType() == Type.STRING;
  }

  void addFolderValuesTo(Tally tally) {
    folderValues.stream().filter(Objects::nonNull).forEach(tally::add);
  }

  /** Whether the files' own notes on it no longer hold. */
  boolean isSettledAnew() {
    return isText() && (sides.isEmpty() || (needsSurvey() && !goesByEachFile()));
  }

  /** Each file knows its own decimal mark and order of dates, which another's must not overrule. */
  private boolean goesByEachFile() {
    return ownType() != Type.ANY
        && sides.stream().allMatch(side -> side.conversion != null)
        && sides.stream().anyMatch(side -> !side.style().isEmpty());
  }

  /** {@code together} is what a survey of all its spellings found, if it needed one. */
  TypedColumn settle(TypedColumn together) {
    if (isSettledAnew()) {
      return together;
    }
    Type type = isText() ? ownType() : storedType();
    Column all =
        sides.stream().map(side -> side.column.withName(name)).reduce(Column::or).orElseThrow();
    // A new column, as no one file's schema is the source of its values.
    Column column =
        all.withType(type)
            .holding(all.contents())
            .with(
                !needsSurvey()
                    ? sides.get(0).column.finding()
                    : type == Type.STRING ? together.column().finding() : null);
    Conversion conversion =
        isText()
            ? sides.get(0).conversion
            : type == Type.STRING || type == Type.ANY ? null : Conversion.to(type);
    return new TypedColumn(
        isTypedByRecord() ? column.asTypedByRecord() : column,
        conversion == null
            ? null
            : new Conversion(type, conversion.numbers(), conversion.formats(), conversion.zone()),
        together.nulls(),
        together.values(),
        together.losses());
  }

  /** Which files made it lose its type, if some did. */
  @Nullable String note(Type settled) {
    Side typed = firstSide(type -> type != Type.STRING && type != Type.ANY);
    if (typed == null || (settled != Type.STRING && settled != Type.ANY)) {
      return null;
    }
    Side other = firstSide(type -> type.or(typed.column.type()) == Type.ANY);
    return other == null
        ? null
        : "column %s is %s in %s, but %s in %s, so %s"
            .formatted(
                Values.quote(name),
                Values.describe(typed.column.type()),
                typed.file.name(),
                other.column.type() == Type.ANY ? "mixed" : Values.describe(other.column.type()),
                other.file.name(),
                settled == Type.STRING ? "it is text in all" : "each value keeps its type");
  }

  private @Nullable Side firstSide(Predicate<Type> type) {
    return sides.stream().filter(side -> type.test(side.column.type())).findFirst().orElse(null);
  }

  private Type ownType() {
    return sides.stream().map(side -> side.column.type()).reduce(Type::or).orElse(Type.ANY);
  }

  /** As in a merge, a plain value beside text becomes text, though JSON keeps its own types. */
  private Type storedType() {
    boolean becomesText =
        !isTypedByRecord()
            && firstSide(Type.STRING::equals) != null
            && firstSide(Set.of(Type.LIST, Type.OBJECT, Type.BYTES, Type.ANY)::contains) == null;
    return becomesText ? Type.STRING : ownType();
  }

  private boolean isTypedByRecord() {
    return sides.stream().allMatch(side -> side.column.typedByRecord());
  }
}
