package io.refinery.schemas;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A schema's text, with the schemas that it refers to. */
public final class SchemaText {
  /** Another subject's version, under the name by which the text imports it. */
  public record Reference(String name, String subject, int version, SchemaText schema) {}

  private final SchemaType type;
  private final String text;
  private final List<Reference> references;

  public SchemaText(SchemaType type, String text, List<Reference> references) {
    this.type = type;
    this.text = text;
    this.references = List.copyOf(references);
  }

  public SchemaText(SchemaType type, String text) {
    this(type, text, List.of());
  }

  public SchemaType type() {
    return type;
  }

  public String text() {
    return text;
  }

  public List<Reference> references() {
    return references;
  }

  /** The references at any depth, each once, and each after those that it needs. */
  public List<Reference> allReferences() {
    List<Reference> all = new ArrayList<>();
    gather(new HashSet<>(), all);
    return all;
  }

  private void gather(Set<List<Object>> seen, List<Reference> all) {
    for (Reference reference : references) {
      if (seen.add(List.of(reference.name, reference.subject, reference.version))) {
        reference.schema.gather(seen, all);
        all.add(reference);
      }
    }
  }
}
