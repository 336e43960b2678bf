package io.refinery.engine.expression;

import io.refinery.contracts.Limits;
import io.refinery.engine.value.Characters;
import io.refinery.engine.value.Failure;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function of the catalogue. What it takes is looked up only when it is needed. */
public final class DeclaredFunction {
  private final Method method;
  private final Does does;

  DeclaredFunction(Method method, Does does) {
    this.method = method;
    this.does = does;
    method.setAccessible(true);
  }

  public String name() {
    return does.name().isEmpty() ? snakeCase(method.getName()) : does.name();
  }

  public Functions.Kind kind() {
    return method.getDeclaringClass().getAnnotation(Functions.class).value();
  }

  public String help() {
    return does.help();
  }

  /** See {@link Does#examples}. */
  public List<String> examples() {
    return List.of(does.examples());
  }

  /** Such as {@code round(number: number, [digits: integer]) → number}. */
  public String signature() {
    List<Parameter> parameters = parameters();
    String result = does.keepsType() ? accepts(parameters.get(0)).name() : does.gives().toString();
    return parameters.stream()
        .map(DeclaredFunction::shown)
        .collect(Collectors.joining(", ", name() + "(", ") → " + result.replace("string", "text")));
  }

  Term compile(Call call) {
    List<Parameter> parameters = parameters();
    checkCount(call, parameters);
    List<Term> arguments = new ArrayList<>();
    for (int i = 0; i < call.argumentCount(); i++) {
      Parameter parameter = parameters.get(Math.min(i, parameters.size() - 1));
      if (parameter.getType() == Lambda.class) {
        arguments.add(Term.constant(call.lambda(i, arguments.get(0))));
        continue;
      }
      boolean isList = parameter.getType() == List.class || parameter.getName().equals("list");
      Term argument = isList ? call.list(i) : call.argument(i);
      boolean asItIs = parameter.isVarArgs() || parameter.getType() == Term.class;
      arguments.add(asItIs ? argument : accepts(parameter).admit(argument));
    }
    return method.getReturnType() == Term.class
        ? build(call, parameters, arguments)
        : apply(arguments);
  }

  private void checkCount(Call call, List<Parameter> parameters) {
    long least = parameters.stream().filter(parameter -> !isOptional(parameter)).count();
    int given = call.argumentCount();
    if (given < least || (given > parameters.size() && !method.isVarArgs())) {
      throw call.place()
          .refusal(
              name() + " is given too " + (given < least ? "few" : "many") + " arguments",
              "write " + signature());
    }
  }

  Term apply(List<Term> arguments) {
    Evaluator[] inputs = arguments.stream().map(Term::evaluator).toArray(Evaluator[]::new);
    int count = method.getParameterCount();
    return Term.derived(
        does.keepsType() ? arguments.get(0).type() : does.gives(),
        arguments,
        row -> {
          @Nullable Object[] values = new Object[count];
          boolean missing = false;
          for (int i = 0; i < inputs.length; i++) {
            values[i] = inputs[i].evaluate(row);
            if (values[i] instanceof Failure) {
              return values[i];
            }
            missing |= values[i] == null;
          }
          Object result = missing ? null : invoke(values);
          return result instanceof String text && text.length() > Limits.TEXT_LENGTH
              ? Characters.TOO_LONG
              : result;
        });
  }

  private Term build(Call call, List<Parameter> parameters, List<Term> arguments) {
    List<@Nullable Object> values = new ArrayList<>();
    if (parameters.size() < method.getParameterCount()) {
      values.add(call);
    }
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      if (parameter.isVarArgs()) {
        values.add(arguments.subList(i, arguments.size()).toArray(Term[]::new));
      } else if (i >= arguments.size()) {
        values.add(null);
      } else {
        values.add(
            parameter.getType() == Term.class ? arguments.get(i) : constant(arguments.get(i)));
      }
    }
    return (Term) Objects.requireNonNull(invoke(values.toArray()));
  }

  private Object constant(Term argument) {
    Object value = argument.constantValue();
    if (value == null || value instanceof Failure) {
      throw argument
          .place()
          .refusal(
              name() + " needs to know this before any row is read", "write it as text in quotes");
    }
    return value;
  }

  private @Nullable Object invoke(@Nullable Object[] values) {
    try {
      return method.invoke(null, values);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof OutOfMemoryError exhausted) {
        // That is no fault of the row.
        throw exhausted;
      }
      throw e.getCause() instanceof RuntimeException thrown ? thrown : new IllegalStateException(e);
    }
  }

  private List<Parameter> parameters() {
    return Stream.of(method.getParameters()).filter(each -> each.getType() != Call.class).toList();
  }

  private static Accepts accepts(Parameter parameter) {
    return parameter.isVarArgs() ? Accepts.ANY : Accepts.of(parameter.getType());
  }

  private static boolean isOptional(Parameter parameter) {
    return parameter.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  private static String shown(Parameter parameter) {
    String name = snakeCase(parameter.getName());
    if (parameter.getType() == Lambda.class) {
      return "item -> " + name;
    }
    String type = accepts(parameter).name();
    String shown = type.equals("any") || type.equals(name) ? name : name + ": " + type;
    return parameter.isVarArgs() ? shown + "…" : isOptional(parameter) ? "[" + shown + "]" : shown;
  }

  private static String snakeCase(String name) {
    StringBuilder snake = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      snake.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return snake.toString();
  }
}
