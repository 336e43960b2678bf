package io.refinery.runner.script;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.BaseFunction;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.ContextFactory;
import org.mozilla.javascript.RhinoException;
import org.mozilla.javascript.Scriptable;

/**
 * Runs scripts in Rhino. All but the {@link Builtins}, the script's top level included, is made
 * anew for each row.
 */
final class ScriptRuntime extends ContextFactory {
  private static final int INSTRUCTIONS_BETWEEN_LOOKS = 10_000;
  private static final int LONGEST_REASON = 500;

  private static final String WARM_UP =
      "function transform(row) { try { null.a; } catch (e) {} return [{...row, b: `${/a/.test(row.a)}`}]; }";

  /** A script that is compiled, or the reason why it cannot be. */
  record Loaded(
      org.mozilla.javascript.@Nullable Script script,
      String fault,
      Map<String, @Nullable Object> constants,
      Watchdog.Limit time) {}

  /** An error, which no script can catch. */
  private static final class Overdue extends Error {
    Overdue() {
      super(null, null, false, false);
    }
  }

  private final Watchdog watchdog;
  private final Builtins builtins;

  ScriptRuntime(Watchdog watchdog) {
    this.watchdog = watchdog;
    try (Context context = enterContext()) {
      builtins = new Builtins(context);
    }
    // Loading Rhino's own classes is not to count against the first row.
    var unused =
        run(
            load(WARM_UP, Map.of(), new Watchdog.Limit(Duration.ofMinutes(1), false)),
            Map.of("a", 1L));
  }

  @Override
  protected Context makeContext() {
    Context context = super.makeContext();
    context.setLanguageVersion(Context.VERSION_ECMASCRIPT);
    context.setClassShutter(name -> false);
    context.setInstructionObserverThreshold(INSTRUCTIONS_BETWEEN_LOOKS);
    return context;
  }

  @Override
  protected boolean hasFeature(Context context, int feature) {
    return feature != Context.FEATURE_E4X && super.hasFeature(context, feature);
  }

  @Override
  protected void observeInstructionCount(Context context, int instructions) {
    if (watchdog.isOverdue()) {
      throw new Overdue();
    }
  }

  Loaded load(String code, Map<String, @Nullable Object> constants, Watchdog.Limit time) {
    try (Context context = enterContext()) {
      return new Loaded(context.compileString(code, "script", 1, null), "", constants, time);
    } catch (RuntimeException | StackOverflowError fault) {
      return new Loaded(
          null, "the script cannot be compiled: " + fault.getMessage(), constants, time);
    }
  }

  Reply run(Loaded program, Map<String, @Nullable Object> row) {
    List<Reply.Edit> rows = List.of();
    String failure = null;
    watchdog.start(program.time);
    // A context remembers the last match of a pattern, so it is not used twice either.
    try (Context context = enterContext()) {
      try {
        rows = transform(context, program, row);
      } catch (RhinoException thrown) {
        failure = describe(thrown);
      }
    } catch (Overdue e) {
      failure = Reply.tooSlow(program.time.processorTime());
    } catch (ValueBridge.Unfit unfit) {
      failure = String.valueOf(unfit.getMessage());
    } catch (StackOverflowError e) {
      failure = "the script's calls are nested too deeply";
    } catch (RuntimeException defect) {
      failure = "the script failed: " + defect;
    }
    return new Reply(watchdog.stop(), failure, rows);
  }

  private List<Reply.Edit> transform(
      Context context, Loaded program, Map<String, @Nullable Object> row) {
    if (program.script == null) {
      throw new ValueBridge.Unfit(program.fault);
    }
    Scriptable scope = builtins.newScope();
    program.script.exec(context, scope, scope);
    if (!(scope.get(ScriptCode.ENTRY, scope) instanceof BaseFunction function)) {
      throw new ValueBridge.Unfit("the script's " + ScriptCode.ENTRY + " is not a function");
    }
    ValueBridge exchange = new ValueBridge(context, scope);
    Object[] arguments = {exchange.toScript(row), exchange.toScript(program.constants)};
    return exchange.edits(function.call(context, scope, scope, arguments), row);
  }

  private static String describe(RhinoException thrown) {
    String what = thrown.details().replaceFirst("^Error: ", "");
    return (what.length() > LONGEST_REASON ? what.substring(0, LONGEST_REASON) + "…" : what)
        + (thrown.lineNumber() > 0 ? " (line " + thrown.lineNumber() + " of the script)" : "");
  }
}
