package io.refinery.connectors.folder;

import io.refinery.connectors.RowCursor;
import io.refinery.contracts.Limits;
import io.refinery.contracts.flow.ReadOptions;
import io.refinery.engine.inference.Tally;
import io.refinery.engine.inference.TypeInference;
import io.refinery.engine.inference.TypedColumn;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Reading;
import io.refinery.engine.value.Text;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The columns of several files, matched by name, in the order in which they first appear. */
final class SharedColumns {
  private final List<MemberFile> files;
  private final ReadOptions options;
  private final List<SharedColumn> columns = new ArrayList<>();

  /** For each file, the place of each of its names, those of its folders too. */
  private final List<Map<String, Integer>> places = new ArrayList<>();

  private final List<String> notes = new ArrayList<>();
  private final List<TypedColumn> settled = new ArrayList<>();
  private final Set<Integer> settledAnew = new HashSet<>();

  SharedColumns(FileSet set, List<MemberFile> files, ReadOptions options) {
    this.files = files;
    this.options = options;
    Map<String, List<Integer>> byFolded = new HashMap<>();
    for (MemberFile file : files) {
      Map<String, Integer> own = new HashMap<>();
      int known = columns.size();
      List<String> names = file.source().rowSchema().names();
      Set<String> ownNames = Set.copyOf(names);
      for (int position = 0; position < names.size(); position++) {
        columns.get(place(names.get(position), own, ownNames, byFolded)).add(file, position);
      }
      if (known > 0 && !names.isEmpty() && columns.size() == known + names.size()) {
        throw set.refusal(
            "%s has none of the columns of the files before it, such as %s; leave it out with a pattern, or set header if it has none",
            file.name(), Values.quote(columns.get(0).name()));
      } else if (columns.size() > Limits.COLUMNS) {
        throw set.refusal("together its files have more than %,d columns", Limits.COLUMNS);
      }
      places.add(own);
    }
    for (int index = 0; index < files.size(); index++) {
      MemberFile file = files.get(index);
      Map<String, Integer> own = places.get(index);
      file.partitions()
          .forEach(
              (name, value) -> {
                if (file.source().rowSchema().find(name) == null) {
                  columns.get(place(name, own, Set.of(), byFolded)).addFolder(file, value);
                }
              });
    }
    settle();
  }

  /** Names match without regard to case, unless one file tells them apart by it. */
  private int place(
      String name,
      Map<String, Integer> own,
      Set<String> ownNames,
      Map<String, List<Integer>> byFolded) {
    List<Integer> alike = byFolded.computeIfAbsent(Text.fold(name), first -> new ArrayList<>());
    int place =
        Stream.concat(
                alike.stream().filter(each -> columns.get(each).name().equals(name)),
                alike.stream()
                    .filter(each -> !ownNames.contains(columns.get(each).name()))
                    .filter(each -> !own.containsValue(each)))
            .findFirst()
            .orElse(columns.size());
    if (place == columns.size()) {
      alike.add(place);
      columns.add(new SharedColumn(name));
    }
    own.put(name, place);
    return place;
  }

  private void settle() {
    Survey survey = survey(SharedColumn::needsSurvey);
    for (SharedColumn column : columns) {
      TypedColumn typed = column.settle(survey.columns.get(settled.size()));
      settled.add(typed);
      Optional.ofNullable(column.note(typed.column().type())).ifPresent(notes::add);
      if (column.isSettledAnew()) {
        settledAnew.add(settled.size() - 1);
        survey.notes.stream().filter(note -> isAbout(column.name(), note)).forEach(notes::add);
      }
      if (column.files().size() < files.size() && !typed.column().typedByRecord()) {
        Set<String> having = Set.copyOf(column.files());
        List<String> lacking =
            files.stream().map(MemberFile::name).filter(name -> !having.contains(name)).toList();
        notes.add(
            "column %s is missing from %s, and null there"
                .formatted(Values.quote(column.name()), FileSet.some(lacking)));
      }
    }
  }

  private record Survey(List<TypedColumn> columns, List<String> notes) {}

  /** Infers types from the spellings in all folders' names, and in all cells of some columns. */
  private Survey survey(Predicate<SharedColumn> wanted) {
    boolean semicolons = files.stream().allMatch(file -> ";".equals(file.delimiter()));
    TypeInference ofText =
        new TypeInference(
            options, semicolons ? TypeInference.Input.SEMICOLON_TEXT : TypeInference.Input.TEXT);
    TypeInference ofOthers = new TypeInference(options, TypeInference.Input.TYPED);
    List<@Nullable Tally> tallies = new ArrayList<>();
    for (SharedColumn column : columns) {
      Tally tally = (column.isText() ? ofText : ofOthers).column(column.name());
      column.addFolderValuesTo(tally);
      tallies.add(wanted.test(column) ? tally : null);
    }
    if (tallies.stream().anyMatch(Objects::nonNull)) {
      for (int index = 0; index < files.size(); index++) {
        count(files.get(index), places.get(index), tallies);
      }
    }
    TypeInference.Result text = ofText.result();
    Iterator<TypedColumn> texts = text.columns().iterator();
    Iterator<TypedColumn> others = ofOthers.result().columns().iterator();
    List<TypedColumn> found = new ArrayList<>();
    columns.forEach(column -> found.add((column.isText() ? texts : others).next()));
    return new Survey(found, text.notes());
  }

  private static void count(
      MemberFile file, Map<String, Integer> places, List<@Nullable Tally> tallies) {
    PerShape<List<Optional<Tally>>> byShape =
        new PerShape<>(
            shape ->
                shape.names().stream()
                    .map(name -> Optional.ofNullable(places.get(name)).map(tallies::get))
                    .toList());
    try (RowCursor cursor = file.source().open()) {
      for (Reading reading = cursor.next(); reading != null; reading = cursor.next()) {
        if (reading instanceof Fields fields) {
          List<Optional<Tally>> own = byShape.of(fields.shape());
          for (int field = 0; field < own.size(); field++) {
            String text = own.get(field).isEmpty() ? null : MemberFields.textOf(fields, field);
            if (text != null) {
              own.get(field).orElseThrow().add(text);
            }
          }
        }
      }
    }
  }

  List<TypedColumn> settled() {
    return settled;
  }

  /** The same with their values counted, which takes a pass through all files. */
  List<TypedColumn> counted() {
    List<TypedColumn> counted = new ArrayList<>();
    for (TypedColumn found : survey(column -> true).columns) {
      TypedColumn own = settled.get(counted.size());
      counted.add(
          new TypedColumn(
              own.column(), own.conversion(), own.nulls(), found.values(), found.losses()));
    }
    return counted;
  }

  Map<String, Integer> placesIn(int file) {
    return places.get(file);
  }

  List<String> notes() {
    return notes;
  }

  /** Whether one file's note is on a type that the files together have settled anew. */
  boolean outdates(int file, String note) {
    return places.get(file).entrySet().stream()
        .anyMatch(own -> settledAnew.contains(own.getValue()) && isAbout(own.getKey(), note));
  }

  private static boolean isAbout(String column, String note) {
    return note.startsWith("column " + Values.quote(column));
  }
}
