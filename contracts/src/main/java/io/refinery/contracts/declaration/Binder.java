package io.refinery.contracts.declaration;

import io.refinery.contracts.document.Documents;
import io.refinery.contracts.document.Node;
import io.refinery.contracts.document.Node.Mapping;
import io.refinery.contracts.document.Node.Scalar;
import io.refinery.contracts.document.Node.Sequence;
import io.refinery.contracts.document.Problem;
import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Spelling;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fills declared records from a document. A component may be a type that {@link Scalars} reads, a
 * {@link Node}, a {@link Written} type, another declared record, or a list or map of those. A
 * single value stands for a list of one. A {@code Node.Mapping} without {@link Param} receives the
 * mapping itself, for later messages to point at. A constructor that throws {@link
 * IllegalArgumentException} refuses the mapping with that message.
 */
public final class Binder {
  private Binder() {}

  /** Binds a node, or throws a {@link Refusal} with everything that is wrong with it. */
  public static <T> T bind(Node node, Class<T> type) {
    return type.cast(read(node, type));
  }

  /** Binds a mapping that shares its place with keys that are read elsewhere. */
  public static <T> T bind(Mapping mapping, Class<T> type, Collection<String> otherKeys) {
    List<String> known = new ArrayList<>(keysOf(type));
    known.addAll(otherKeys);
    List<Problem> problems = new ArrayList<>();
    for (Mapping.Entry entry : mapping.entries()) {
      if (!known.contains(entry.key().text())) {
        problems.add(unknownKey(entry, known));
      }
    }
    // A misspelt key is also a missing one; saying it once is enough.
    refuseAny(problems);
    return type.cast(construct(mapping, type));
  }

  /** Every key that a declared record takes. */
  public static List<String> keysOf(Class<?> declared) {
    List<String> keys = new ArrayList<>();
    for (Parameter parameter : Parameter.allOf(declared)) {
      keys.add(parameter.name());
      if (parameter.alias() != null) {
        keys.add(parameter.alias());
      }
    }
    return keys;
  }

  private static Problem unknownKey(Mapping.Entry entry, List<String> known) {
    String key = entry.key().text();
    boolean cutAtComma = entry.value() instanceof Scalar value && value.written().isEmpty();
    String fix =
        cutAtComma && Spelling.nearest(key, known) == null
            ? "inside { }, a value that holds a comma needs quotes, and a key needs \": \" after it"
            : Spelling.suggest(key, known);
    return new Problem(entry.key().span(), "there is no key \"" + key + "\" here", fix);
  }

  /** Reads a node as a component of this type would be. */
  public static Object read(Node node, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class ? map(node, arguments[1]) : list(node, arguments[0]);
    }
    Class<?> plain = (Class<?>) type;
    if (plain == Node.class) {
      return node;
    } else if (plain == Mapping.class) {
      return mapping(node);
    } else if (plain.isAnnotationPresent(Written.class)) {
      return readItself(node, plain);
    } else if (plain.isRecord() && plain != Scalar.class) {
      return bind(mapping(node), plain, List.of());
    }
    return Scalars.read(node, plain);
  }

  private static Mapping mapping(Node node) {
    if (node instanceof Mapping mapping) {
      return mapping;
    }
    throw new Refusal(node.span(), "keys with values are needed here", "write {key: value}");
  }

  private static List<Object> list(Node node, Type item) {
    List<Problem> problems = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    for (Node each : node instanceof Sequence sequence ? sequence.items() : List.of(node)) {
      values.add(attempt(() -> read(each, item), problems));
    }
    refuseAny(problems);
    return List.copyOf(values);
  }

  private static Map<String, Object> map(Node node, Type value) {
    List<Problem> problems = new ArrayList<>();
    Map<String, Object> values = new LinkedHashMap<>();
    for (Mapping.Entry entry : mapping(node).entries()) {
      values.put(entry.key().text(), attempt(() -> read(entry.value(), value), problems));
    }
    refuseAny(problems);
    return Collections.unmodifiableMap(values);
  }

  private static Object construct(Mapping mapping, Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    @Nullable Object[] arguments = new Object[components.length];
    List<Problem> problems = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      RecordComponent component = components[i];
      arguments[i] = attempt(() -> argument(mapping, component), problems);
    }
    refuseAny(problems);
    Class<?>[] types = new Class<?>[components.length];
    Arrays.setAll(types, i -> components[i].getType());
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw refusalBehind(e, mapping);
    }
  }

  private static @Nullable Object argument(Mapping mapping, RecordComponent component) {
    if (component.isAnnotationPresent(Inline.class)) {
      return construct(mapping, component.getType());
    } else if (!component.isAnnotationPresent(Param.class)) {
      return mapping;
    }
    Parameter parameter = Parameter.of(component);
    Node given = given(mapping, parameter);
    if (given != null) {
      return read(given, parameter.type());
    } else if (parameter.otherwise() != null) {
      return read(Documents.parse(parameter.otherwise()), parameter.type());
    } else if (parameter.required()) {
      String name = parameter.alias() == null ? parameter.name() : parameter.alias();
      throw new Refusal(
          mapping.span(), "\"" + name + "\" is missing", name + ": " + parameter.help());
    }
    return null;
  }

  private static @Nullable Node given(Mapping mapping, Parameter parameter) {
    Node named = mapping.get(parameter.name());
    Node aliased = parameter.alias() == null ? null : mapping.get(parameter.alias());
    if (named != null && aliased != null) {
      String keys = "\"" + parameter.alias() + "\" or \"" + parameter.name() + "\"";
      throw new Refusal(aliased.span(), "give " + keys + ", not both", null);
    }
    Node node = named == null ? aliased : named;
    return node instanceof Scalar scalar && isBlank(scalar, parameter) ? null : node;
  }

  /** A key with nothing after it is as good as left out. So is null, unless it is a value. */
  private static boolean isBlank(Scalar scalar, Parameter parameter) {
    boolean takesNull =
        parameter.type() instanceof Class<?> type
            && (type == Node.class || type.isAnnotationPresent(Written.class));
    return scalar.written().isEmpty() || (!takesNull && scalar.written().matches("null|~"));
  }

  private static Object readItself(Node node, Class<?> type) {
    try {
      Method read = type.getDeclaredMethod("read", Node.class);
      read.setAccessible(true);
      return read.invoke(null, node);
    } catch (ReflectiveOperationException e) {
      throw refusalBehind(e, node);
    }
  }

  private static RuntimeException refusalBehind(ReflectiveOperationException thrown, Node node) {
    if (thrown instanceof InvocationTargetException) {
      if (thrown.getCause() instanceof Refusal refusal) {
        return refusal;
      } else if (thrown.getCause() instanceof IllegalArgumentException invalid) {
        return new Refusal(node.span(), String.valueOf(invalid.getMessage()), null);
      }
    }
    return new IllegalStateException(thrown);
  }

  private static @Nullable Object attempt(Supplier<?> reading, List<Problem> problems) {
    try {
      return reading.get();
    } catch (Refusal refusal) {
      problems.addAll(refusal.problems());
      return null;
    }
  }

  private static void refuseAny(List<Problem> problems) {
    if (!problems.isEmpty()) {
      throw new Refusal(problems);
    }
  }
}
