package io.refinery.runner.script;

import java.util.List;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.NativeObject;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;

/** The language's own objects, which cost too much to make for each row, and so are frozen. */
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
        delete RegExp.prototype.compile;
        // What is frozen could not be overridden by assignment, as in counts.constructor = 1.
        for (let parent of [Object, Function, Error, TypeError, RangeError].map(type => type.prototype)) {
          Object.getOwnPropertyNames(parent)
            .filter(key => parent == Object.prototype ? key != '__proto__' : /^(toString|message)$/.test(key)
                || key == 'name' && parent != Function.prototype)
            .forEach(key => {
              let inherited = parent[key];
              Object.defineProperty(parent, key, {
                get: () => inherited,
                set(value) {
                  Reflect.defineProperty(this, key, {value, writable: true, enumerable: true, configurable: true});
                }});
            });
        }
        let found = new Set([global]);
        // In Rhino the prototype of dates is a date itself, which freezing does not keep from being set.
        Object.getOwnPropertyNames(Date.prototype).filter(key => key.startsWith('set')).forEach(key => {
          let plain = Date.prototype[key];
          Date.prototype[key] = function () {
            return found.has(this) ? NaN : plain.apply(this, arguments);
          };
        });
        // Rhino lets some of its members be defined again, though they are frozen.
        let define = Object.defineProperty;
        let has = Set.prototype.has.bind(found);
        [[Object, 'defineProperty'], [Object, 'defineProperties'], [Reflect, 'defineProperty'],
            [global, 'Proxy']].forEach(pair => {
          let plain = pair[0][pair[1]];
          pair[0][pair[1]] = function (target, second, third) {
            if (has(target)) throw new TypeError('built-in objects cannot be changed');
            return pair[1] == 'Proxy' ? new plain(target, second) : plain(target, second, third);
          };
        });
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
              let member = Object.getOwnPropertyDescriptor(object, key);
              Object.values(member).forEach(add);
              define(object, key,
                  'value' in member ? {configurable: false, writable: false} : {configurable: false});
            } catch (needsAnInstance) {}
          }
        }
        return Array.from(found);
      })(this)
      """;

  private final ScriptableObject global;

  Builtins(Context context) {
    context.setInterpretedMode(true);
    global = context.initSafeStandardObjects();
    for (Object each : (List<?>) context.evaluateString(global, SURVEY, "survey", 1, null)) {
      ((ScriptableObject) each).preventExtensions();
      ((ScriptableObject) each).sealObject();
    }
  }

  /** A top level for one row. */
  Scriptable newScope() {
    Scriptable scope = new NativeObject();
    scope.setPrototype(global);
    scope.put("globalThis", scope, scope);
    return scope;
  }
}
