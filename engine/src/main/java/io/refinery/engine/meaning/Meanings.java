package io.refinery.engine.meaning;

import io.refinery.contracts.document.Refusal;
import io.refinery.contracts.document.Span;
import io.refinery.contracts.document.Spelling;
import io.refinery.engine.plugin.Declarations;
import java.lang.reflect.Constructor;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The meanings that a flow can name: the built-in ones, and its own. */
public final class Meanings {
  public static final Meanings BUILT_IN = new Meanings(List.of());

  private final List<Meaning> own;

  /** Loaded on first use, as most flows name no meaning. */
  private static final class Declared {
    static final Map<Means, Meaning> ALL = load();

    private static Map<Means, Meaning> load() {
      Map<Means, Meaning> all = new TreeMap<>(Comparator.comparing(Means::name));
      for (Class<?> type : Declarations.annotated(Means.class)) {
        Means means = type.getAnnotation(Means.class);
        if (all.containsKey(means)) {
          throw new IllegalStateException("two meanings are called " + means.name());
        }
        all.put(
            means,
            new Meaning(
                means.name(), means.help(), create(type), List.of(means.hints()), means.rank()));
      }
      return Collections.unmodifiableMap(all);
    }

    private static Rule create(Class<?> type) {
      try {
        Constructor<? extends Rule> constructor =
            type.asSubclass(Rule.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  public Meanings(List<Meaning> own) {
    this.own = own;
  }

  /** The declarations of the built-in meanings, by name. */
  public static Set<Means> declarations() {
    return Declared.ALL.keySet();
  }

  /** Has the built-in meanings build the tables that they would build for the first word. */
  public static void preload() {
    Cell word = Cell.of("word");
    Declared.ALL.values().forEach(meaning -> meaning.rule().accepts(word));
  }

  public List<Meaning> all() {
    return Stream.concat(own.stream(), Declared.ALL.values().stream()).toList();
  }

  public List<String> names() {
    return all().stream().map(Meaning::name).toList();
  }

  public @Nullable Meaning find(String name) {
    return all().stream().filter(each -> each.name().equalsIgnoreCase(name)).findAny().orElse(null);
  }

  /** The meaning, or a refusal with the name that was likely meant. */
  public Meaning require(String name, Span where) {
    Meaning meaning = find(name);
    if (meaning == null) {
      throw new Refusal(
          where, "there is no meaning \"" + name + "\"", Spelling.suggest(name, names()));
    }
    return meaning;
  }
}
