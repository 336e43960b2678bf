package io.refinery.engine.profile;

import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.report.ColumnProfile;
import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.engine.batch.RowBatch;
import io.refinery.engine.batch.TextVector;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.meaning.Meanings;
import io.refinery.engine.row.Column;
import io.refinery.engine.row.Contents;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.value.ByteSink;
import io.refinery.engine.value.ByteSource;
import io.refinery.engine.value.ScalarSink;
import io.refinery.engine.value.ValueCodec;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Statistics of the columns of some rows, in bounded memory. Profiles of different rows merge into
 * the profile of them all. One thread at a time may use it, also to read.
 */
public final class Profile {
  /** What exact counts may take unless the caller says otherwise. */
  public static final long DEFAULT_MEMORY = 128L << 20;

  private static final int FORMAT = 1;
  private static final int ROWS_WORTH_EVERY_CORE = 50_000;
  private static final int VALUES_BETWEEN_MEMORY_CHECKS = 8_192;

  private static final int UNPLACED = -2;

  /** A column, and the way to those nested in it. As a sink, it takes a value outside of lists. */
  private final class Field implements ScalarSink {
    final String name;
    final ColumnStatistics statistics = new ColumnStatistics();
    final Map<String, Field> members = new HashMap<>();
    @Nullable Field item;
    long lastPlace;
    private int correlated = level == ProfileLevel.ADVANCED ? UNPLACED : -1;

    Field(String name) {
      this.name = name;
      if (sketchedEarly.contains(name)) {
        statistics.sketchPast(earlyLimit);
      }
    }

    @Override
    public void text(byte[] utf8, int from, int to) {
      ValueKey.addText(utf8, from, to, statistics.batch());
      statistics.added(Type.STRING);
    }

    @Override
    public void integer(long value) {
      ValueKey.addNumber(ValueKey.INTEGER, value, statistics.batch());
      statistics.added(Type.INTEGER);
      correlate((double) value);
    }

    @Override
    public void decimal(long unscaled, int scale) {
      ValueKey.addDecimal(unscaled, scale, statistics.batch());
      statistics.added(Type.DECIMAL);
      if (correlated != -1) {
        correlate(Kind.positionOfDecimal(unscaled, scale));
      }
    }

    @Override
    public void bool(boolean value) {
      add(value, Type.BOOLEAN);
    }

    @Override
    public void date(long epochDay) {
      ValueKey.addNumber(ValueKey.DATE, epochDay, statistics.batch());
      statistics.added(Type.DATE);
    }

    @Override
    public void timestamp(long epochSecond, int nanos) {
      ValueKey.addTimestamp(epochSecond, nanos, statistics.batch());
      statistics.added(Type.TIMESTAMP);
    }

    void add(Object value, Type type) {
      ValueKey.write(value, type, key);
      statistics.batch().add(key.array(), 0, key.size(), 1);
      statistics.added(type);
    }

    void correlate(double number) {
      if (correlated == UNPLACED) {
        correlated = correlations.place(name);
      }
      if (correlated >= 0) {
        correlations.add(correlated, number);
      }
    }
  }

  private final ProfileLevel level;
  private final long memoryLimit;
  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final PerShape<@Nullable Field[]> byShape = new PerShape<>(this::fieldsOf);
  private final Correlations correlations = new Correlations();
  private final ByteSink key = new ByteSink(64);
  private Set<String> sketchedEarly = Set.of();
  private int earlyLimit;
  private long rows;
  private long places;
  private long omittedValues;
  private int sinceMemoryCheck;

  public Profile(ProfileLevel level) {
    this(level, DEFAULT_MEMORY);
  }

  /**
   * Starts with no rows.
   *
   * @param level only correlations depend on it: they are gathered at the advanced level alone
   * @param memoryLimit the bytes of exact counts past which the largest columns turn to sketches
   */
  public Profile(ProfileLevel level, long memoryLimit) {
    this.level = level;
    this.memoryLimit = memoryLimit;
  }

  public static Profile of(ProfileLevel level, Iterable<Row> rows) {
    Profile profile = new Profile(level);
    rows.forEach(profile::add);
    return profile;
  }

  public static Profile fromBytes(byte[] bytes) {
    Profile profile = new Profile(ProfileLevel.ADVANCED);
    profile.merge(bytes);
    return profile;
  }

  /** Makes these columns show in this order, even if no row has them. */
  public void expect(List<String> names) {
    names.forEach(this::field);
  }

  /** Has these columns, which no row has had yet, turn to sketches past fewer values. */
  void sketchEarly(Set<String> columns, int values) {
    sketchedEarly = columns;
    earlyLimit = values;
  }

  public void add(Row row) {
    long place = ++places;
    Fields record = row.fields();
    @Nullable Field[] targets = byShape.of(row.shape());
    for (int position = 0; position < targets.length; position++) {
      int untouched = row.untouchedField(position);
      if (record == null
          || untouched == Shape.ABSENT
          || !addUndecoded(targets[position], record, untouched, place)) {
        add(targets[position], row.get(position), place, false);
      }
    }
    endRow(targets.length);
  }

  /** Adds the rows that a record gives. */
  public void add(Fields record) {
    if (record.isList()) {
      record.rows(new Origin.Numbered(1)).forEach(this::add);
      return;
    }
    long place = ++places;
    @Nullable Field[] targets = byShape.of(record.shape());
    for (int field = 0; field < targets.length; field++) {
      if (!addUndecoded(targets[field], record, field, place)) {
        add(targets[field], record.value(field), place, false);
      }
    }
    endRow(targets.length);
  }

  /** What adds a live row of this batch, given its index. Null if a step has written a column. */
  public @Nullable IntConsumer adderOf(RowBatch batch) {
    TextVector[] spellings = new TextVector[batch.shape().size()];
    TypedColumn[] columns = new TypedColumn[spellings.length];
    for (int position = 0; position < spellings.length; position++) {
      if (batch.written(position) != null) {
        return null;
      }
      spellings[position] = batch.records().spellings(batch.field(position));
      columns[position] = batch.records().column(batch.field(position));
    }
    return row -> {
      long place = ++places;
      @Nullable Field[] targets = byShape.of(batch.shape());
      for (int position = 0; position < targets.length; position++) {
        if (!spellings[position].isNull(row)) {
          add(targets[position], columns[position], spellings[position], row, place);
        }
      }
      endRow(targets.length);
    };
  }

  private void add(
      @Nullable Field target, TypedColumn column, TextVector texts, int row, long place) {
    if (target != null
        && target.lastPlace != place
        && column.readInto(texts.bytes(), texts.start(row), texts.end(row), target)) {
      target.lastPlace = place;
    } else {
      add(target, column.read(Objects.requireNonNull(texts.value(row))), place, false);
    }
  }

  private static boolean addUndecoded(
      @Nullable Field target, Fields record, int field, long place) {
    if (target == null || target.lastPlace == place || !record.readInto(field, target)) {
      return false;
    }
    target.lastPlace = place;
    return true;
  }

  private void endRow(int columns) {
    rows++;
    correlations.endRow();
    sinceMemoryCheck += columns;
    if (sinceMemoryCheck > VALUES_BETWEEN_MEMORY_CHECKS) {
      keepWithinMemory();
    }
  }

  /** The place is the number of the row, or of the list's item, that the value is in. */
  private void add(@Nullable Field field, @Nullable Object value, long place, boolean isInList) {
    if (value == null) {
      return;
    } else if (field == null || !isFirstAt(place, field)) {
      omittedValues++;
      return;
    }

    Type type = Values.typeOf(value);
    field.add(value, type);
    if (type == Type.OBJECT) {
      ((Map<?, ?>) value)
          .forEach((name, member) -> add(member(field, (String) name), member, place, isInList));
    } else if (type == Type.LIST) {
      for (Object item : (List<?>) value) {
        field.item = field.item == null ? field(field.name + Contents.ITEM) : field.item;
        add(field.item, item, ++places, true);
      }
    } else if (!isInList && level == ProfileLevel.ADVANCED && value instanceof Number number) {
      double position = number.doubleValue();
      if (Double.isFinite(position)) {
        field.correlate(position);
      }
    }
  }

  /** A field named a.b and a member b of a would otherwise give a column two values in one row. */
  private boolean isFirstAt(long place, Field field) {
    boolean first = field.lastPlace != place;
    field.lastPlace = place;
    sinceMemoryCheck++;
    return first;
  }

  private @Nullable Field[] fieldsOf(Shape shape) {
    return shape.names().stream().map(this::field).toArray(Field[]::new);
  }

  private @Nullable Field member(Field parent, String name) {
    return parent.members.computeIfAbsent(name, any -> field(parent.name + "." + name));
  }

  private @Nullable Field field(String name) {
    boolean room = fields.size() < Limits.PROFILE_COLUMNS && name.length() <= Limits.FLATTENED_NAME;
    return room ? fields.computeIfAbsent(name, Field::new) : fields.get(name);
  }

  /** Adds another profile's rows, and leaves its figures as they are. */
  public void merge(Profile other) {
    mergeHead(other.headBytes());
    for (Field theirs : other.fields.values()) {
      mergeColumn(theirs.name, theirs.statistics);
    }
  }

  private void mergeColumn(String name, ColumnStatistics more) {
    Field field = field(name);
    if (field == null) {
      more.types().values().forEach(count -> omittedValues += count);
    } else {
      field.statistics.merge(more);
      keepWithinMemory();
    }
  }

  /** Adds the rows of what {@link #toBytes} gave. */
  public void merge(byte[] bytes) {
    ByteSource in = opened(bytes);
    mergeHead(in.block());
    while (in.hasMore()) {
      mergeColumn(ValueCodec.readText(in), in.block());
    }
  }

  /** Adds what {@link #headBytes} gave. */
  public void mergeHead(byte[] head) {
    ByteSource in = opened(head);
    rows += in.number();
    omittedValues += in.number();
    for (int left = in.count(); left > 0; left--) {
      field(ValueCodec.readText(in));
    }
    correlations.merge(in);
  }

  /** Adds what {@link #columnBytes} gave. Its rows come with the head that belongs to it. */
  public void mergeColumn(String name, byte[] column) {
    Field field = field(name);
    if (field == null) {
      ColumnStatistics omitted = new ColumnStatistics();
      omitted.merge(opened(column));
      mergeColumn(name, omitted);
    } else {
      field.statistics.merge(opened(column));
      keepWithinMemory();
    }
  }

  /** The whole profile. While it is exact, its size follows the number of different values. */
  public byte[] toBytes() {
    ByteSink out = started().putBlock(headBytes());
    for (String name : fields.keySet()) {
      ValueCodec.write(name, out);
      out.putBlock(columnBytes(name));
    }
    return out.toArray();
  }

  /** All that belongs to no one column: the number of rows, the columns' order, correlations. */
  public byte[] headBytes() {
    ByteSink out = started().putNumber(rows).putNumber(omittedValues).putNumber(fields.size());
    fields.keySet().forEach(name -> ValueCodec.write(name, out));
    correlations.write(out);
    return out.toArray();
  }

  public byte[] columnBytes(String name) {
    ByteSink out = started();
    statistics(name).write(out);
    return out.toArray();
  }

  private static ByteSink started() {
    return new ByteSink(256).put(FORMAT);
  }

  private static ByteSource opened(byte[] bytes) {
    ByteSource in = new ByteSource(bytes);
    int format = in.next();
    if (format != FORMAT) {
      throw new IllegalArgumentException(
          "a stored profile has format " + format + ", and this version reads format " + FORMAT);
    }
    return in;
  }

  public long rows() {
    return rows;
  }

  public List<String> columns() {
    return List.copyOf(fields.keySet());
  }

  /**
   * How many values a column could have: one for each row, or for each item of the list it is in.
   */
  public long places(String column) {
    String item = itemOf(column);
    return item == null ? rows : Math.max(values(item), values(column));
  }

  /** The path of the innermost list's items that a column is in, or null if it is in no list. */
  @Nullable String itemOf(String column) {
    int star = column.lastIndexOf(Contents.ITEM);
    return star >= 0 && types(column.substring(0, star)).containsKey(Type.LIST)
        ? column.substring(0, star + Contents.ITEM.length())
        : null;
  }

  /** How many rows have a value in this column. It costs far less than a report. */
  public long values(String column) {
    return types(column).values().stream().mapToLong(Long::longValue).sum();
  }

  /** How many values of each type a column has. It costs far less than a report. */
  public Map<Type, Long> types(String column) {
    return fields.containsKey(column) ? statistics(column).types() : Map.of();
  }

  /**
   * The bytes that counts take now, without those of sketches, which are bounded for each column.
   */
  public long memory() {
    long bytes = 0;
    for (Field field : fields.values()) {
      bytes += field.statistics.memory();
    }
    return bytes;
  }

  /** About how many bytes it takes now, with its sketches. */
  public long heap() {
    return fields.values().stream().mapToLong(field -> field.statistics.heap()).sum();
  }

  private void keepWithinMemory() {
    sinceMemoryCheck = 0;
    if (memory() > memoryLimit) {
      fields.values().forEach(field -> field.statistics.compact());
    }
    for (int left = fields.size(); left > 0 && memory() > memoryLimit; left--) {
      Collections.max(fields.values(), Comparator.comparingLong(field -> field.statistics.memory()))
          .statistics
          .sketch();
    }
  }

  boolean has(String column) {
    return fields.containsKey(column);
  }

  ColumnStatistics statistics(String name) {
    return Objects.requireNonNull(fields.get(name), name).statistics;
  }

  /** In order of first appearance, but with nested fields right after the column they are in. */
  private List<Field> inOrder() {
    Map<Field, List<Field>> families = new LinkedHashMap<>();
    for (Field field : fields.values()) {
      families.computeIfAbsent(outermost(field), any -> new ArrayList<>()).add(field);
    }
    return families.values().stream().flatMap(List::stream).toList();
  }

  private Field outermost(Field field) {
    for (int end = 0; end < field.name.length(); end++) {
      char sign = field.name.charAt(end);
      if ((sign == '.' || sign == '[')
          && types(field.name.substring(0, end))
              .containsKey(sign == '.' ? Type.OBJECT : Type.LIST)) {
        return Objects.requireNonNull(fields.get(field.name.substring(0, end)));
      }
    }
    return field;
  }

  public ProfileReport report(ProfileLevel level) {
    return report(level, RowSchema.UNKNOWN, Meanings.BUILT_IN);
  }

  /**
   * The figures of a level.
   *
   * @param rowSchema gives the meanings that the user forced, and the types of columns without
   *     values
   */
  public ProfileReport report(ProfileLevel level, RowSchema rowSchema, Meanings meanings) {
    boolean advanced = level == ProfileLevel.ADVANCED;
    record Figures(ColumnProfile column, boolean isKey) {}
    List<Figures> all =
        StreamSupport.stream(inOrder().spliterator(), rows > ROWS_WORTH_EVERY_CORE)
            .map(
                field -> {
                  Column known = rowSchema.at(field.name);
                  Column column =
                      known == null ? new Column(field.name, Type.ANY) : known.withName(field.name);
                  Distribution found = field.statistics.distribution();
                  return new Figures(
                      new ColumnReport(column, found, level).of(places(field.name), meanings),
                      advanced && itemOf(field.name) == null && found.isKeyOf(rows));
                })
            .toList();
    List<ColumnProfile> columns = all.stream().map(Figures::column).toList();
    List<String> keys =
        all.stream().filter(Figures::isKey).map(each -> each.column().name()).toList();
    return new ProfileReport(
        level, rows, columns, omittedValues, advanced ? correlations.report() : List.of(), keys);
  }
}
