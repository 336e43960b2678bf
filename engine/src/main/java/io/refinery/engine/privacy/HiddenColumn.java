package io.refinery.engine.privacy;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.document.Problem;
import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.ChangeEvent;
import io.refinery.engine.row.ColumnPath;
import io.refinery.engine.row.Fields;
import io.refinery.engine.row.Origin;
import io.refinery.engine.row.PerShape;
import io.refinery.engine.row.Row;
import io.refinery.engine.row.RowSchema;
import io.refinery.engine.row.Shape;
import io.refinery.engine.step.ColumnName;
import io.refinery.engine.step.ColumnUses;
import io.refinery.engine.step.Outcome;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.Scope;
import io.refinery.engine.value.Failure;
import io.refinery.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One column or path that a privacy step hides: in the row, in the fields that repeat it, and in
 * the record's key and headers.
 */
public final class HiddenColumn implements RowAction {
  private final ColumnName name;
  private final String step;
  private final @Nullable ColumnPath path;

  private final Concealment concealment;
  private final ColumnUses uses;
  private final HiddenColumns all;
  private final Selector selector;
  private final SourceValues inSource;
  private final @Nullable NewFields newFields;
  private final @Nullable KeyAndHeaders keyAndHeaders;
  private final PerShape<AtomicReference<@Nullable Shape>> unaliased =
      new PerShape<>(shape -> new AtomicReference<>());
  private final boolean isVouchedFor;
  private final boolean recovers;
  private final @Nullable Object fallback;
  private volatile boolean wasPresent;
  private volatile boolean wasAbsent;

  /**
   * Joins the flow's hidden columns.
   *
   * @param isCertain whether the input names the column, as a header or a schema does
   */
  HiddenColumn(
      Scope scope,
      ColumnName name,
      @Nullable String meaning,
      boolean isCertain,
      Concealment concealment) {
    this.name = name;
    this.concealment = concealment;
    String text = name.text();
    step = scope.id();
    path = ColumnPath.parse(text);
    uses = scope.uses();
    all = HiddenColumns.of(scope);
    List<String> former = uses.formerNames(text);
    String nameInSource = former.isEmpty() ? text : former.get(0);
    List<String> names = new ArrayList<>(List.of(text));
    former.stream().filter(old -> !scope.rowSchema().names().contains(old)).forEach(names::add);
    selector = new Selector(names, path, this::isAnotherColumn);
    ColumnPath pathInSource = path == null ? null : ColumnPath.parse(nameInSource);
    inSource =
        new SourceValues(new Selector(uses.namesInSources(text), pathInSource, spelling -> false));
    if (isCertain && !scope.isStream() && scope.rowSchema().extent() == RowSchema.Extent.NAMED) {
      // Such input has neither new fields nor keys.
      newFields = null;
      keyAndHeaders = null;
    } else {
      Observations observations = all.observations();
      HiddenColumnMatcher matcher =
          new HiddenColumnMatcher(
              path == null ? names : List.of(path.lastName()),
              meaning,
              observations.about("forms of " + text));
      newFields =
          new NewFields(
              text, matcher, concealment, this::isAccountedFor, this::isFlowsOwn, observations);
      keyAndHeaders =
          new KeyAndHeaders(
              path == null, matcher, concealment, observations.about("places of " + text));
    }
    wasPresent = isCertain || uses.isMade(text);
    isVouchedFor =
        uses.isDeclared(text)
            || uses.isDeclared(nameInSource)
            || (path != null && uses.isMade(path.column()));
    recovers = scope.recovers();
    fallback = scope.fallback(Type.STRING);
  }

  /** The column or path, as the step gives it. */
  public String name() {
    return name.text();
  }

  @Override
  public Outcome apply(Row row) {
    followAlias(row);
    List<Failure> failures = new ArrayList<>(0);
    Selector.Found found = selector.apply(row, value -> concealed(value, failures));
    Outcome outcome = guard(row, found);
    return failures.isEmpty() || recovers
        ? outcome
        : new Outcome.Rejected(name.text(), failures.get(0).reason());
  }

  private @Nullable Object concealed(Object value, List<Failure> failures) {
    // A delete's row has stand-ins for the values that it lacks.
    Object hidden = Values.typeOf(value) == Type.ANY ? value : concealment.ofValue(value);
    if (hidden instanceof Failure failure) {
      failures.add(failure);
      return fallback;
    }
    return hidden;
  }

  /** Does all but change the column itself, for a step that writes its result elsewhere. */
  Outcome guard(Row row, Selector.Found found) {
    note(row, found);
    if (newFields == null || keyAndHeaders == null) {
      return Outcome.KEEP;
    }
    boolean hasEnvelope =
        row.origin().decodedKey() != null || !row.origin().headerTexts().isEmpty();
    if (!hasEnvelope && newFields.areNoneIn(row)) {
      return Outcome.KEEP;
    }
    HiddenValues values = new HiddenValues(found.values);
    Fields fields = row.fields();
    boolean isEvidence = isEvidence(row);
    boolean hasValue = !values.isEmpty();
    Outcome outcome = Outcome.KEEP;
    if (hasValue) {
      newFields.concealCopies(row, values, isEvidence && !found.absent);
    }
    if (isEvidence && (found.absent || found.gap || !hasValue)) {
      outcome = newFields.admit(row, !found.absent);
    }
    if (hasEnvelope) {
      values.widen(fields == null ? null : inSource.beyond(found.values, fields));
      row.redact(keyAndHeaders.of(row, values, isEvidence));
    }
    return outcome;
  }

  /** The rows that stand for deletes are partial, or made up from a key. */
  private static boolean isEvidence(Row row) {
    return row.fields() != null
        && !(row.fields() instanceof ChangeEvent event && event.kind() != ChangeEvent.Kind.ROW);
  }

  void note(Row row, Selector.Found found) {
    if (!isEvidence(row) && row.origin().isRecord()) {
      return;
    } else if (found.present && !wasPresent) {
      wasPresent = true;
    } else if (found.absent && !wasAbsent) {
      wasAbsent = true;
    }
  }

  Selector selector() {
    return selector;
  }

  /** Conceals the key and headers of a delete, which goes through no step. */
  void redactDelete(Row source) {
    if (keyAndHeaders != null) {
      HiddenValues values = new HiddenValues(inSource.takeOut(source));
      source.redact(keyAndHeaders.of(source, values, false));
    }
  }

  boolean isUndecided(Origin tombstone) {
    return keyAndHeaders != null && keyAndHeaders.isUndecided(tombstone);
  }

  /**
   * Gives a field that Avro knows by the column's name that name, for the steps and targets below.
   */
  private void followAlias(Row row) {
    Fields fields = row.fields();
    if (fields == null || fields.aliases().isEmpty() || row.shape().find(name()) != Shape.ABSENT) {
      return;
    }
    // A shape that comes of an Avro record has but one schema, and so one set of aliases.
    Shape shape = row.shape();
    AtomicReference<@Nullable Shape> known = unaliased.of(shape);
    if (known.get() == null) {
      List<String> names = new ArrayList<>(shape.names());
      IntStream.range(0, names.size())
          .filter(at -> fields.aliases().getOrDefault(names.get(at), List.of()).contains(name()))
          .filter(at -> !uses.isNamed(names.get(at)))
          .findFirst()
          .ifPresent(at -> names.set(at, name()));
      known.set(shape.named(names));
    }
    row.reshape(requireNonNull(known.get()));
  }

  private boolean isAnotherColumn(String spelling) {
    return !spelling.equals(name()) && (uses.isMade(spelling) || all.hasExactly(spelling));
  }

  private boolean isAccountedFor(String leaf) {
    // Naming an object that is to be looked into says nothing of a text in its place.
    boolean isHolder = path != null && HiddenColumnMatcher.areSpellings(path.column(), leaf);
    return (uses.isNamed(leaf) && !isHolder) || all.cover(leaf);
  }

  private boolean isFlowsOwn(String column) {
    return selector.isColumn(column)
        || (uses.isMade(column) && (path == null || !column.equalsIgnoreCase(path.column())));
  }

  boolean isOf(String stepOrBlock) {
    return (step + "/").startsWith(stepOrBlock + "/");
  }

  boolean wasSeen() {
    return wasPresent;
  }

  /**
   * Whether records have come that show the name to be a slip, and the flow does not stand by it.
   */
  boolean isRefuted() {
    return !wasPresent && wasAbsent && !isVouchedFor;
  }

  Problem problem(String message, @Nullable String fix) {
    return new Problem(name.span(), step, message.formatted(Values.quote(name())), fix);
  }
}
