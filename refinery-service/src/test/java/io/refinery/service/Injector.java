package io.refinery.service;

import io.refinery.service.control.ControlBeans;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Makes the service's singletons as Quarkus does, without the seconds that Quarkus takes to start.
 */
final class Injector {
  private final Map<Class<?>, Supplier<?>> bindings = new HashMap<>();
  private final Map<Class<?>, Object> made = new HashMap<>();

  Injector() {
    for (Method producer : ControlBeans.class.getDeclaredMethods()) {
      if (producer.isAnnotationPresent(Produces.class)) {
        bindings.put(producer.getReturnType(), () -> call(producer));
      }
    }
  }

  <T> void bind(Class<T> type, Supplier<? extends T> maker) {
    bindings.put(type, maker);
  }

  synchronized <T> T get(Class<T> type) {
    if (!made.containsKey(type)) {
      made.put(type, bindings.getOrDefault(type, () -> construct(type)).get());
    }
    return type.cast(made.get(type));
  }

  private Object construct(Class<?> type) {
    if (!type.isAnnotationPresent(Singleton.class) || type.getDeclaredConstructors().length != 1) {
      throw new IllegalStateException(
          type + " needs @Singleton and one constructor, or a producer in ControlBeans");
    }
    return call(type.getDeclaredConstructors()[0]);
  }

  private Object call(Executable maker) {
    Object[] arguments = Stream.of(maker.getParameterTypes()).map(this::get).toArray();
    maker.setAccessible(true);
    try {
      return maker instanceof Method producer
          ? producer.invoke(get(ControlBeans.class), arguments)
          : ((Constructor<?>) maker).newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(maker + " failed", e);
    }
  }
}
