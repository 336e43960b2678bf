package io.refinery.engine.reference;

import static java.util.Objects.requireNonNull;

import io.refinery.contracts.declaration.Parameter;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.declaration.Written;
import io.refinery.engine.block.Block;
import io.refinery.engine.step.Catalogue;
import io.refinery.engine.step.Example;
import io.refinery.engine.value.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A step as a form offers it, from the same declaration that reads it.")
public record Form(
    String op,
    String category,
    String help,
    @Schema(description = "What it does, in everyday words.") String plain,
    @Schema(description = "What people search for when they want it.") List<String> words,
    String example,
    List<FormField> fields) {

  /**
   * A key of a declared record. What it lacks is empty text.
   *
   * @param otherwise the default, written as YAML
   */
  @Schema(description = "One parameter of a form.")
  public record FormField(
      String name,
      String alias,
      String help,
      boolean required,
      String otherwise,
      FormInput input,
      FormLook look) {}

  /**
   * What is written for a key.
   *
   * @param kind a {@link Kind} in lower case, list, map, choice, or what a self-reading type calls
   *     itself
   * @param of for a list or a map, the one input of all its values
   * @param fields for the kind declared, its keys
   */
  @Schema(description = "What a parameter takes.")
  public record FormInput(
      String kind, List<String> choices, List<FormInput> of, List<FormField> fields) {}

  /** Every step, in the order of the categories. */
  public static List<Form> ofSteps() {
    return Catalogue.entries().stream()
        .sorted(Comparator.comparing(entry -> entry.step().category()))
        .map(
            entry ->
                new Form(
                    entry.step().op(),
                    Parameter.word(entry.step().category()),
                    entry.step().help(),
                    entry.step().plain().isEmpty() ? entry.step().help() : entry.step().plain(),
                    Stream.of(entry.step().words().split(", "))
                        .filter(word -> !word.isEmpty())
                        .toList(),
                    Stream.of(entry.step().examples()).map(Example::step).findFirst().orElse(""),
                    fieldsOf(entry.type())))
        .toList();
  }

  /** A custom block, offered as any other step is. */
  public static Form of(Block block) {
    List<FormField> fields = new ArrayList<>();
    for (FormField field : fields(block.parameters(), Map.of())) {
      List<String> choices = requireNonNull(block.inputs().get(field.name)).choices();
      FormInput choice = new FormInput("choice", choices, List.of(), List.of());
      boolean isChoice = !choices.isEmpty() && field.input.kind.equals("text");
      fields.add(
          isChoice
              ? new FormField(
                  field.name, "", field.help, field.required, field.otherwise, choice, field.look)
              : field);
    }
    return new Form(
        block.name(),
        Parameter.word(block.category()),
        block.description(),
        block.description(),
        List.of(),
        "",
        fields);
  }

  public static List<FormField> fieldsOf(Class<?> declared) {
    return fields(Parameter.allOf(declared), Parameter.shownOf(declared));
  }

  private static List<FormField> fields(List<Parameter> parameters, Map<String, Shown> shown) {
    return parameters.stream()
        .map(
            key ->
                new FormField(
                    key.name(),
                    Objects.requireNonNullElse(key.alias(), ""),
                    key.help(),
                    key.required(),
                    Objects.requireNonNullElse(key.otherwise(), ""),
                    input(key.type()),
                    FormLook.of(key, shown.get(key.name()))))
        .toList();
  }

  private static FormInput input(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return new FormInput(
          generic.getRawType() == Map.class ? "map" : "list",
          List.of(),
          List.of(input(arguments[arguments.length - 1])),
          List.of());
    }
    Class<?> plain = (Class<?>) type;
    Written written = plain.getAnnotation(Written.class);
    if (plain.isEnum()) {
      return new FormInput("choice", Kind.choices(plain), List.of(), List.of());
    } else if (written == null) {
      Kind kind = Kind.of(plain);
      return new FormInput(
          Parameter.word(kind),
          List.of(),
          List.of(),
          kind == Kind.DECLARED ? fieldsOf(plain) : List.of());
    } else if (Json.parse(written.schema()) instanceof Map<?, ?> schema
        && schema.get("enum") instanceof List<?> choices) {
      return new FormInput(
          "choice", choices.stream().map(String::valueOf).toList(), List.of(), List.of());
    }
    return new FormInput(written.as(), List.of(), List.of(), List.of());
  }
}
