package io.refinery.engine.row;

import io.refinery.contracts.flow.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
 * @param contents what its objects or lists hold
 */
public record Column(
    String name,
    Type type,
    @Nullable String meaning,
    @Nullable String description,
    @Nullable String stray,
    @Nullable String carries,
    boolean typedByRecord,
    @Nullable Finding finding,
    @Nullable Contents contents) {

  public Column(String name, Type type) {
    this(name, type, null, null, null);
  }

  public Column(
      String name,
      Type type,
      @Nullable String meaning,
      @Nullable String description,
      @Nullable String stray) {
    this(name, type, meaning, description, stray, null, false, null, null);
  }

  public Column carrying(String field) {
    return new Column(
        name, type, meaning, description, stray, field, typedByRecord, finding, contents);
  }

  public Column withName(String newName) {
    return new Column(
        newName, type, meaning, description, stray, carries, typedByRecord, finding, contents);
  }

  public Column with(@Nullable Finding newFinding) {
    return new Column(
        name, type, meaning, description, stray, carries, typedByRecord, newFinding, contents);
  }

  /** This column as a step writes it. */
  public Column withType(Type newType) {
    return new Column(name, newType, meaning, description, newType == type ? stray : null);
  }

  public Column asTypedByRecord() {
    return new Column(name, type, meaning, description, stray, carries, true, finding, contents);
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
        finding,
        contents);
  }

  public Column holding(@Nullable Contents newContents) {
    return new Column(
        name, type, meaning, description, stray, carries, typedByRecord, finding, newContents);
  }

  public Contents contentsOrUnknown() {
    return contents == null ? Contents.UNKNOWN : contents;
  }

  /** This column once a step has changed something inside its objects or lists. */
  public Column revised(Contents changed) {

    return new Column(
        name,
        type,
        meaning,
        description,
        stray,
        null,
        typedByRecord,
        finding,
        new Contents(changed.fields(), changed.extent(), changed.item(), sourceField()));
  }

  /** A column of this name that holds the values of both. */
  public Column or(Column other) {
    if (equals(other.withName(name))) {
      return this;
    }
    Column both = withType(type.or(other.type));
    if (contents == null || other.contents == null) {
      return both;
    }
    return both.holding(
        contents.or(
            other.contents,
            Objects.equals(sourceField(), other.sourceField()) ? sourceField() : null));
  }

  /** The field of a typed source that the column is, or was until something inside it changed. */
  public @Nullable String sourceField() {
    return carries == null ? contentsOrUnknown().revises() : carries;
  }

  /** Its fields and its item, each under its path. */
  public List<Column> inside() {
    List<Column> inside = new ArrayList<>();
    Contents known = contentsOrUnknown();
    known.fields().forEach(field -> inside.add(field.withName(name + "." + field.name)));
    if (known.item() != null) {
      inside.add(known.item().withName(name + Contents.ITEM));
    }
    return inside;
  }
}
