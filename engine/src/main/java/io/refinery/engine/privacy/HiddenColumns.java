package io.refinery.engine.privacy;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.Redaction;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.Compilation;
import io.refinery.engine.step.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the privacy steps of a branch, a line or a whole flow hide. A flow without them has none,
 * and no row meets this.
 */
public final class HiddenColumns {
  /** What stands in place of a reason, where others than the flow's editors may read it. */
  public static final String WITHHELD = "the reason is withheld, as it may quote a hidden value";

  private record Entry(HiddenColumn column, boolean inPlace, BooleanSupplier isHidden) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Observations observations;
  private final List<HiddenColumns> before;
  private final List<HiddenColumns> onward = new ArrayList<>();
  private boolean dependOnRows;

  private HiddenColumns(List<HiddenColumns> before, Observations observations) {
    this.before = before;
    this.observations = observations;
  }

  private HiddenColumns() {
    this(List.of(), new Observations());
  }

  /** For a branch that reads these inputs, before any of its steps is compiled. */
  public static HiddenColumns begin(
      Compilation branch, List<Compilation> inputs, Observations observations) {
    HiddenColumns own =
        new HiddenColumns(inputs.stream().map(HiddenColumns::of).toList(), observations);
    own.before.forEach(input -> input.onward.add(own));
    return branch.shared(HiddenColumns.class, () -> own);
  }

  /** What these branches hide, one after the other. */
  public static HiddenColumns together(List<HiddenColumns> branches, Observations observations) {
    HiddenColumns all = new HiddenColumns(List.of(), observations);
    branches.stream()
        .distinct()
        .forEach(
            branch -> {
              all.entries.addAll(branch.entries);
              all.dependOnRows |= branch.dependOnRows;
            });
    return all;
  }

  /** Compiles a step that applies to some rows only. */
  public void forSomeRows(Runnable compiling) {
    int known = entries.size();
    compiling.run();
    dependOnRows |= entries.size() > known;
  }

  /** Whether a privacy step has an {@code if}. */
  public boolean dependOnRows() {
    return dependOnRows;
  }

  /** What is hidden in a row that these steps leave untouched. */
  public HiddenColumns without(Set<String> steps) {
    HiddenColumns rest = together(List.of(this), observations);
    rest.entries.removeIf(entry -> steps.stream().anyMatch(entry.column::isOf));
    return rest;
  }

  public static HiddenColumns of(Scope scope) {
    return scope.shared(HiddenColumns.class, HiddenColumns::new);
  }

  public static HiddenColumns of(Compilation compilation) {
    return compilation.shared(HiddenColumns.class, HiddenColumns::new);
  }

  void add(HiddenColumn column) {
    entries.add(new Entry(column, true, () -> true));
  }

  /** A step that writes {@code into} another column hides this one only if the flow drops it. */
  void addCopied(HiddenColumn column, BooleanSupplier isDropped) {
    entries.add(new Entry(column, false, isDropped));
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  /** The columns and paths of all privacy steps, as those give them. */
  public List<String> names() {
    return entries.stream().map(entry -> entry.column.name()).distinct().toList();
  }

  /** Those that are changed in place, in the order of their steps. */
  public List<HiddenColumn> inPlace() {
    return entries.stream().filter(Entry::inPlace).map(Entry::column).toList();
  }

  public Observations observations() {
    return observations;
  }

  /** For a delete: what the steps would have made of its record's key and headers. */
  public Redaction ofDelete(@Nullable Fields fields, Origin asItCame) {
    Row row = fields == null ? Row.of(Shape.EMPTY, List.of(), asItCame) : new Row(fields, asItCame);
    hiding().forEach(column -> column.redactDelete(row));
    return row.origin().redaction();
  }

  /** A hidden column that a tombstone's key may or may not hold, as no row has shown it yet. */
  public @Nullable String undecidedFor(Origin tombstone) {

    return hiding().stream()
        .filter(column -> column.isUndecided(tombstone))
        .map(HiddenColumn::name)
        .findFirst()
        .orElse(null);
  }

  /** Refuses the flow if records have been through it, and none had what a step is to hide. */
  public void requireMatched(String records) {
    List<Problem> problems = unmatched(records);
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }

  /** The steps that match nothing in the records so far, which the message calls by this name. */
  public List<Problem> unmatched(String records) {
    return entries.stream()
        .map(Entry::column)
        .filter(HiddenColumn::isRefuted)
        .map(column -> column.problem(Hiding.unmatched(records), Hiding.FIX_FOR_UNMATCHED))
        .toList();
  }

  /** Whether this step, or one in this block, is a privacy step. */
  public boolean areHiddenBy(String step) {
    return entries.stream().anyMatch(entry -> entry.column.isOf(step));
  }

  /** A note for each column that no record has shown yet. */
  public List<Problem> unseen() {
    return entries.stream()
        .map(Entry::column)
        .filter(column -> !column.wasSeen())
        .map(column -> column.problem("no record has shown %s yet, so check its spelling", null))
        .toList();
  }

  boolean hasExactly(String name) {
    return onEveryWay(entry -> entry.inPlace && entry.column.name().equals(name));
  }

  /** Whether some step hides the value at this path, in which lists have no part. */
  boolean cover(String leaf) {
    return onEveryWay(entry -> entry.column.selector().covers(leaf));
  }

  /** What only a sibling branch hides is open in this one. */
  private boolean onEveryWay(Predicate<Entry> test) {
    return onEveryWay(test, branch -> branch.before) || onEveryWay(test, branch -> branch.onward);
  }

  private boolean onEveryWay(
      Predicate<Entry> test, Function<HiddenColumns, List<HiddenColumns>> next) {
    List<HiddenColumns> others = next.apply(this);
    return entries.stream().anyMatch(test)
        || (!others.isEmpty() && others.stream().allMatch(branch -> branch.onEveryWay(test, next)));
  }

  private List<HiddenColumn> hiding() {
    return entries.stream()
        .filter(entry -> entry.isHidden.getAsBoolean())
        .map(Entry::column)
        .toList();
  }
}
