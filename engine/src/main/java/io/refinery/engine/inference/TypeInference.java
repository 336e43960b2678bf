package io.refinery.engine.inference;

import io.refinery.contracts.flow.ReadOptions;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Finding;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Conversion;
import io.refinery.engine.value.DateSpellings;
import io.refinery.engine.value.NumberText;
import io.refinery.engine.value.TextOrder;
import io.refinery.engine.value.TimePattern;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the best type that holds every value of each column, and never one that changes a value.
 */
public final class TypeInference {
  private static final List<Type> BEST_FIRST =
      List.of(Type.BOOLEAN, Type.INTEGER, Type.DECIMAL, Type.DATE, Type.TIME, Type.TIMESTAMP);

  /** What kind of input the values come from. */
  public enum Input {
    /** A format with types of its own, such as JSON. */
    TYPED,
    TEXT,
    /** Text between semicolons, which is how files with decimal commas are saved. */
    SEMICOLON_TEXT
  }

  /** The columns in their order, and what the user should know of them. */
  public record Result(List<TypedColumn> columns, List<String> notes) {
    /** Whether some column's type holds only if its texts are read by a format of dates. */
    public boolean needsDateFormat() {
      return columns.stream()
          .map(TypedColumn::conversion)
          .anyMatch(conversion -> conversion != null && !conversion.formats().isEmpty());
    }

    /** Whether a flow could not tell these columns from the others, which have the same names. */
    public boolean readsAs(Result other) {
      for (int place = 0; place < columns.size(); place++) {
        TypedColumn own = columns.get(place);
        TypedColumn theirs = other.columns.get(place);
        if (!own.column().equals(theirs.column()) || !Objects.equals(own.step(), theirs.step())) {
          return false;
        }
      }
      return true;
    }

    public RowSchema rowSchema(RowSchema.Extent extent) {
      return new RowSchema(columns.stream().map(TypedColumn::column).toList(), extent);
    }
  }

  private final ReadOptions options;
  private final Input input;
  private final Set<String> nulls;
  private final List<Tally> tallies = new ArrayList<>();

  public TypeInference(ReadOptions options, Input input) {
    this.options = options;
    this.input = input;
    nulls = options.nulls() == null ? Set.of() : Set.copyOf(options.nulls());
  }

  /** Adds a column, and gives the tally that its values go to. */
  public Tally column(String name) {
    Tally tally = new Tally(name, nulls);
    tallies.add(tally);
    return tally;
  }

  public Result result() {
    Shape names = Shape.of(tallies.stream().map(Tally::name).toList());
    Map<Integer, Type> declared = new HashMap<>();
    options.columns().forEach((name, said) -> declared.put(names.find(name), said.type()));
    DecimalMarkEvidence ofFile = DecimalMarkEvidence.shownBy(tallies);
    List<TypedColumn> columns = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    for (Tally tally : tallies) {
      DecimalMarkEvidence mark =
          input == Input.SEMICOLON_TEXT ? ofFile.of(tally) : DecimalMarkEvidence.amongPoints(tally);
      Type given = declared.get(columns.size());
      boolean commas = tally.has(Form.COMMA_OR_GROUP) && !tally.has(Form.POINT_OR_GROUP);
      if (given != null
          && mark == DecimalMarkEvidence.UNSETTLED
          && commas != (given == Type.INTEGER)) {
        // In a whole number a mark can only stand between thousands, and a decimal has fractions.
        mark = DecimalMarkEvidence.COMMA;
      }
      TypedColumn column = decide(tally, mark, given, ofFile);
      columns.add(column);
      String note =
          given != null
              ? TypeNotes.ofDeclared(tally, mark, given)
              : infers() ? TypeNotes.of(tally, mark, column, input) : null;
      if (note != null) {
        notes.add(note);
      }
    }
    return new Result(List.copyOf(columns), TypeNotes.shortened(notes));
  }

  private boolean infers() {
    return options.types() == ReadOptions.Inference.INFER
        || (options.types() != ReadOptions.Inference.LOCK_ALL && input != Input.TYPED);
  }

  private TypedColumn decide(
      Tally tally, DecimalMarkEvidence mark, @Nullable Type declared, DecimalMarkEvidence ofFile) {
    Map<Type, Long> losses = new LinkedHashMap<>();
    for (Type type : BEST_FIRST) {
      losses.put(type, tally.values() - tally.count(form -> holds(type, form, tally, mark)));
    }
    Type type = declared;
    if (type == null && infers() && tally.hasText() && tally.values() > 0) {
      type =
          BEST_FIRST.stream()
              .filter(each -> Objects.equals(losses.get(each), 0L))
              .findFirst()
              .orElse(null);
    }
    losses.put(Type.STRING, 0L);
    Map<Type, Long> shown = Collections.unmodifiableMap(losses);
    if (type == null || type == Type.STRING || type == Type.ANY) {
      Type kept = type == null ? tally.storedType() : type;
      String stray = type == null && kept == Type.STRING && infers() ? stray(tally, mark) : null;
      Finding finding = type == null && kept == Type.STRING ? finding(tally, mark, ofFile) : null;
      return new TypedColumn(
          new Column(tally.name(), kept, null, null, stray).with(finding),
          null,
          nulls,
          tally.values(),
          shown);
    }
    boolean mayBeCodes =
        declared == null && type == Type.DECIMAL && mark == DecimalMarkEvidence.POINT;
    return new TypedColumn(
        new Column(tally.name(), type).with(mayBeCodes ? tally.fractions().codes() : null),
        conversion(type, tally, mark),
        nulls,
        tally.values(),
        shown);
  }

  private Finding finding(Tally tally, DecimalMarkEvidence mark, DecimalMarkEvidence ofFile) {
    String grouped = tally.example(form -> form == Form.POINT_OR_GROUP);
    if (tally.hasFarOffDates()) {
      return Finding.WORDS;
    }
    String date = tally.example(form -> form == Form.OTHER_DATE);
    Predicate<Form> strays = form -> form != Form.MARKER && form.family() != Type.TIMESTAMP;
    if (date != null && tally.count(strays) * 2 <= tally.values()) {
      TimePattern format = tally.dateFormat();
      if (format != null) {
        return new Finding.Ordered(
            DateSpellings.isMonthFirst(format) ? TextOrder.MONTH_FIRST : TextOrder.DAY_FIRST,
            tally.example(strays));
      } else if (tally.dateFormats().size() == 2 && !tally.has(Form.DATE)) {
        return new Finding.UnreadDates(date, tally.dateFormats());
      }
    }
    Finding finding =
        tally
            .census()
            .finding(
                ofFile == DecimalMarkEvidence.UNSETTLED
                    ? null
                    : ofFile == DecimalMarkEvidence.COMMA ? NumberText.COMMA : NumberText.POINT,
                input != Input.SEMICOLON_TEXT);
    boolean takenForFractions =
        finding instanceof Finding.Ordered known && known.order() == TextOrder.POINT;
    return mark == DecimalMarkEvidence.UNSETTLED
            && grouped != null
            && takenForFractions
            && !tally.has(Form.POINT_DECIMAL)
        ? new Finding.UnsettledNumbers(grouped, false)
        : finding;
  }

  private static boolean holds(Type type, Form form, Tally tally, DecimalMarkEvidence mark) {
    return switch (type) {
      case BOOLEAN -> form == Form.BOOLEAN;
      case DATE -> form == Form.DATE || (form == Form.OTHER_DATE && tally.dateFormat() != null);
      case TIME -> form == Form.TIME;
      case TIMESTAMP -> form == Form.TIMESTAMP;
      default -> mark.holds(type, form, tally);
    };
  }

  private static Conversion conversion(Type type, Tally tally, DecimalMarkEvidence mark) {
    TimePattern format = type == Type.DATE ? tally.dateFormat() : null;
    List<TimePattern> formats = format == null ? List.of() : List.of(format);
    if (format != null && tally.has(Form.DATE)) {
      formats = List.of(format, TimePattern.of("iso"));
    }
    boolean marked = tally.count(form -> form == Form.INTEGER) < tally.values();
    boolean comma = type.isNumber() && mark == DecimalMarkEvidence.COMMA && marked;
    boolean thousands =
        type == Type.INTEGER && tally.has(Form.COMMA_OR_GROUP) && !tally.has(Form.COMMA_DECIMAL);
    NumberText numbers = comma ? NumberText.COMMA : thousands ? NumberText.POINT : NumberText.PLAIN;
    return new Conversion(type, numbers, formats, ZoneOffset.UTC);
  }

  private static @Nullable String stray(Tally tally, DecimalMarkEvidence mark) {
    Predicate<Form> strays = form -> form != Form.MARKER && !mark.holds(Type.DECIMAL, form, tally);
    return tally.count(strays) * 2 <= tally.values() ? tally.example(strays) : null;
  }
}
