package io.refinery.connectors.iceberg;

import io.refinery.connectors.ColumnValues;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** What the rows hold in one place, and so the Iceberg type that a new column gets there. */
final class TypeSurvey {
  private static final int MOST_DIGITS = 38;

  /** The decimal places of a column that is made before all its values are known. */
  private static final int OPEN_SCALE = 18;

  private static final int UNPLACED = Integer.MAX_VALUE;

  private final Column declared;
  private final boolean seesAllRows;
  private final Map<String, TypeSurvey> members = new LinkedHashMap<>();
  private final PerShape<List<TypeSurvey>> byPosition =
      new PerShape<>(shape -> shape.names().stream().map(this::member).toList());
  private @Nullable TypeSurvey items;
  private @Nullable Type found;
  private boolean expected;

  /** A schema that knows only some members lists those first, so the rows give the order. */
  private int place = UNPLACED;

  private int placedMembers;
  private int scale;
  private int wholeDigits;

  private TypeSurvey(Column declared, boolean seesAllRows) {
    this.declared = declared;
    this.seesAllRows = seesAllRows;
    RowSchema known = declared.contentsOrUnknown().asRows();
    for (Column column : known.columns()) {
      TypeSurvey member = new TypeSurvey(column, seesAllRows);
      member.expected = known.isClosed() || ColumnValues.isExpected(column);
      member.place = known.isClosed() ? placedMembers++ : UNPLACED;
      members.putIfAbsent(Text.fold(column.name()), member);
    }
  }

  static TypeSurvey ofRows(RowSchema rowSchema, boolean seesAllRows) {
    Contents columns = Contents.ofFields(rowSchema.columns(), rowSchema.extent());
    return new TypeSurvey(new Column("", Type.OBJECT).holding(columns), seesAllRows);
  }

  void addRow(Row row) {
    List<TypeSurvey> columns = byPosition.of(row.shape());
    for (int position = 0; position < columns.size(); position++) {
      TypeSurvey column = columns.get(position);
      switch (column.declared.type()) {
        case ANY, DECIMAL, LIST, OBJECT -> column.add(row.get(position));
        default -> {}
      }
    }
  }

  private void add(@Nullable Object value) {
    if (value == null) {
      return;
    }
    found = found == null ? Values.typeOf(value) : found.or(Values.typeOf(value));
    if (value instanceof BigDecimal number) {
      scale = Math.max(scale, number.scale());
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
    } else if (value instanceof Long whole) {
      wholeDigits = Math.max(wholeDigits, BigDecimal.valueOf(whole).precision());
    } else if (value instanceof List<?> list) {
      list.forEach(items()::add);
    } else if (value instanceof Map<?, ?> object) {
      object.forEach((name, member) -> member((String) name).add(member));
    }
  }

  private TypeSurvey member(String name) {
    TypeSurvey member = members.get(Text.fold(name));
    if (member == null) {
      member = new TypeSurvey(new Column(name, Type.ANY), seesAllRows);
      if (members.size() < Limits.TABLE_COLUMNS) {
        members.put(Text.fold(name), member);
      }
    }
    member.expected = true;
    if (member.place == UNPLACED) {
      member.place = placedMembers++;
    }
    return member;
  }

  TypeSurvey items() {
    if (items == null) {
      items = new TypeSurvey(declared.contentsOrUnknown().itemOrAny(), seesAllRows);
    }
    return items;
  }

  String name() {
    return declared.name();
  }

  /** The members of its objects that are worth a field. */
  List<TypeSurvey> members() {
    return members.values().stream()
        .filter(each -> each.expected && !each.name().isEmpty())
        .sorted(Comparator.comparingInt(each -> each.place))
        .toList();
  }

  /** A stream leaves a place that has held only nulls for later rows. */
  boolean isSettled() {
    return seesAllRows || declared.type() != Type.ANY || found != null;
  }

  /** Whether its objects have too many members for those to be anything but data. */
  boolean hasKeysForData(int newMembers) {
    return newMembers > Limits.STRAY_COLUMNS
        && declared.contentsOrUnknown().extent() != RowSchema.Extent.NAMED;
  }

  NestedField field(IntSupplier ids) {
    return NestedField.optional(ids.getAsInt(), name(), type(ids), declared.description());
  }

  /** Text holds whatever else cannot: values of mixed types, and those of none. */
  private org.apache.iceberg.types.Type type(IntSupplier ids) {
    return switch (declared.type() == Type.ANY && found != null ? found : declared.type()) {
      case STRING, ANY -> Types.StringType.get();
      case BOOLEAN -> Types.BooleanType.get();
      case INTEGER -> Types.LongType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> {
        int places = seesAllRows && found != null ? scale : Math.max(scale, OPEN_SCALE);
        yield Types.DecimalType.of(
            MOST_DIGITS, Math.max(0, Math.min(places, MOST_DIGITS - wholeDigits)));
      }
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withZone();
      case BYTES -> Types.BinaryType.get();
      case LIST -> Types.ListType.ofOptional(ids.getAsInt(), items().type(ids));
      case OBJECT -> {
        List<NestedField> fields = newFields(StructType.of(), TypeSurvey::isSettled, ids);
        fields = fields.isEmpty() ? newFields(StructType.of(), member -> true, ids) : fields;
        yield fields.isEmpty() || hasKeysForData(members.size())
            ? Types.MapType.ofOptional(
                ids.getAsInt(), ids.getAsInt(), Types.StringType.get(), Types.StringType.get())
            : StructType.of(fields);
      }
    };
  }

  /** Fields for those of its wanted members that a struct lacks. */
  List<NestedField> newFields(StructType existing, Predicate<TypeSurvey> wanted, IntSupplier ids) {
    Shape names = RecordBinder.shapeOf(existing);
    List<NestedField> all = new ArrayList<>(existing.fields());
    for (TypeSurvey member : members()) {
      if (names.find(member.name()) == Shape.ABSENT && wanted.test(member)) {
        NestedField field = member.field(ids);
        if (all.stream().noneMatch(other -> leadsInto(field, other) || leadsInto(other, field))) {
          all.add(field);
        }
      }
    }
    return all.subList(existing.fields().size(), all.size());
  }

  /** Iceberg knows fields by their paths, and could not tell these apart. */
  private static boolean leadsInto(NestedField dotted, NestedField nested) {
    return nested.type().isNestedType() && dotted.name().startsWith(nested.name() + ".");
  }
}
