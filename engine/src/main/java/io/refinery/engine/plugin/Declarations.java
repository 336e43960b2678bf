package io.refinery.engine.plugin;

import java.lang.annotation.Annotation;
import org.atteo.classindex.ClassIndex;

/** Finds the classes that declare steps, functions and meanings: Refinery's own, and plugins'. */
public final class Declarations {
  private static volatile ClassLoader loader = Declarations.class.getClassLoader();

  private Declarations() {}

  /** Takes in plugins, by a loader that also sees Refinery. It must come before any look-up. */
  public static void include(ClassLoader plugins) {
    loader = plugins;
  }

  public static Iterable<Class<?>> annotated(Class<? extends Annotation> annotation) {
    return ClassIndex.getAnnotated(annotation, loader);
  }
}
