package io.refinery.engine.row;

import io.refinery.contracts.flow.Type;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a column before any row is read.
 *
 * @param meaning a meaning that the user forced
 * @param stray in a column that is text only because a minority of its values are not numbers, one
 *     of those values
 * @param carries the field of a typed source that the column still is, so that a typed target can
 *     give it the very same type
 * @param typedByRecord whether the type is only what records that carry their own types, as JSON
 *     does, were seen to hold. The same records on a topic have the type any.
 * @param finding what a look at all of its values showed, or the user said of them
 */
public record Column(
    String name,
    Type type,
    @Nullable String meaning,
    @Nullable String description,
    @Nullable String stray,
    @Nullable String carries,
    boolean typedByRecord,
    @Nullable Finding finding) {

  public Column(String name, Type type) {
    this(name, type, null, null, null);
  }

  public Column(
      String name,
      Type type,
      @Nullable String meaning,
      @Nullable String description,
      @Nullable String stray) {
    this(name, type, meaning, description, stray, null, false, null);
  }

  public Column carrying(String field) {
    return new Column(name, type, meaning, description, stray, field, typedByRecord, finding);
  }

  public Column withName(String newName) {
    return new Column(newName, type, meaning, description, stray, carries, typedByRecord, finding);
  }

  public Column with(@Nullable Finding newFinding) {
    return new Column(name, type, meaning, description, stray, carries, typedByRecord, newFinding);
  }

  /** This column as a step writes it. */
  public Column withType(Type newType) {
    return new Column(name, newType, meaning, description, newType == type ? stray : null);
  }

  public Column asTypedByRecord() {
    return new Column(name, type, meaning, description, stray, carries, true, finding);
  }

  /** This column once it holds another kind of thing, of which its meaning says nothing. */
  public Column withoutMeaning() {
    return new Column(name, type, null, description, null);
  }

  /** This column with a meaning and a description, where they are given. */
  public Column describedAs(@Nullable String newMeaning, @Nullable String newDescription) {
    return new Column(
        name,
        type,
        newMeaning == null ? meaning : newMeaning,
        newDescription == null ? description : newDescription,
        stray,
        carries,
        typedByRecord,
        finding);
  }
}
