package io.refinery.runner.script;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.NativeObject;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;

/**
 * The language's own objects, which cost too much to make for each row. They are sealed, not
 * frozen, as no object could then be given a {@code toString} or a {@code constructor} of its own.
 */
final class Builtins {
  /** Removes what is not standard or would outlast a row, and lists all that is left. */
  private static final String SURVEY =
      """
      (global => {
        for (let name of ['Continuation', 'Script', 'With', 'Call', 'JavaException', 'Iterator',
            'StopIteration', 'isXMLName', 'uneval']) {
          delete global[name];
        }
        delete Error.stackTraceLimit;
        delete Error.prepareStackTrace;
        delete Object.prototype.__defineGetter__;
        delete Object.prototype.__defineSetter__;
        delete Symbol.for;
        delete Symbol.keyFor;
        let found = new Set([global]);
        let add = value => Object(value) === value && found.add(value);
        [[].values(), ''[Symbol.iterator](), new Map().keys(), new Set().keys(), 'a'.matchAll(/a/g),
            function* () {}, (function* () {})()].forEach(made => add(Object.getPrototypeOf(made)));
        // Rhino does not list every member that a symbol names.
        let symbols = Reflect.ownKeys(Symbol).map(name => Symbol[name]).filter(s => typeof s == 'symbol');
        for (let object of found) {
          add(Object.getPrototypeOf(object));
          for (let key of [...Reflect.ownKeys(object), ...symbols.filter(s => s in object)]) {
            // Reading makes what Rhino makes on first use.
            try { add(object[key]); } catch (needsAnInstance) {}
            try {
              Object.values(Object.getOwnPropertyDescriptor(object, key)).forEach(add);
              Object.defineProperty(object, key, {configurable: false});
            } catch (needsAnInstance) {}
          }
        }
        return Array.from(found);
      })(this)
      """;

  private final ScriptableObject global;
  private final ScriptableObject[] objects;
  private final @Nullable Scriptable[] prototypes;

  Builtins(Context context) {
    context.setInterpretedMode(true);
    global = context.initSafeStandardObjects();
    List<?> found = (List<?>) context.evaluateString(global, SURVEY, "survey", 1, null);
    objects = found.stream().map(ScriptableObject.class::cast).toArray(ScriptableObject[]::new);
    prototypes = new Scriptable[objects.length];
    for (int i = 0; i < objects.length; i++) {
      objects[i].sealObject();
      prototypes[i] = objects[i].getPrototype();
    }
  }

  /** A top level for one row. */
  Scriptable newScope() {
    Scriptable scope = new NativeObject();
    scope.setPrototype(global);
    scope.put("globalThis", scope, scope);
    return scope;
  }

  /** Looks for the two changes that a seal does not stop. */
  @SuppressWarnings("ReferenceEquality")
  boolean areIntact() {
    for (int i = 0; i < objects.length; i++) {
      if (objects[i].getPrototype() != prototypes[i] || !objects[i].isExtensible()) {
        return false;
      }
    }
    return true;
  }
}
