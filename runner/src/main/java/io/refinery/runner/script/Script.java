package io.refinery.runner.script;

import io.refinery.contracts.Limits;
import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.flow.Type;
import io.refinery.contracts.job.Memory;
import io.refinery.engine.step.Category;
import io.refinery.engine.step.Example;
import io.refinery.engine.step.Footprint;
import io.refinery.engine.step.Operation;
import io.refinery.engine.step.RowAction;
import io.refinery.engine.step.RowConstant;
import io.refinery.engine.step.Scope;
import io.refinery.engine.step.Step;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Unlike the other steps it needs a process, which the engine may not start. */
@Step(
    op = "script",
    plain = "Runs JavaScript on each row.",
    words = "javascript, js, code, custom",
    category = Category.CODE,
    help =
        "Runs JavaScript on each row. It has no files, network or Java classes, and keeps nothing from one row to the next.",
    examples =
        @Example(
            step =
                "{op: script, outputs: {tag: string}, code: 'function transform(row) { return row.tags.map(tag => ({id: row.id, tag})); }'}",
            input = {"{\"id\":1,\"tags\":[\"new\",\"sale\"]}", "{\"id\":2,\"tags\":[]}"},
            output = {"{\"id\":1,\"tag\":\"new\"}", "{\"id\":1,\"tag\":\"sale\"}"}))
record Script(
    @Param("Defines transform(row, constants), which returns a row, a list of rows or null.")
        ScriptCode code,
    @Param(
            "The columns that it adds or gives another type, with their types. Without this, it may add any.")
        @Nullable Map<String, Type> outputs,
    @Param(value = "The processor time that one row may take.", otherwise = "1s") Duration time,
    @Param(value = "The memory that one row may take.", otherwise = "128m") Memory memory)
    implements Operation {

  @Override
  public RowAction compile(Scope scope) {
    Duration most = scope.isStream() ? Limits.STREAM_SCRIPT_TIME : Limits.SCRIPT_TIME;
    if (time.isZero() || time.compareTo(most) > 0) {
      throw scope.refusal(
          "time",
          "a script may take from 1ms to %ss for a row%s"
              .formatted(most.toSeconds(), scope.isStream() ? " of a topic" : ""),
          "give a time in that range");
    } else if (memory.megabytes() > Limits.SCRIPT_MEGABYTES) {
      throw scope.refusal(
          "memory",
          "a script may take at most " + new Memory(Limits.SCRIPT_MEGABYTES),
          "give less");
    }
    // What it reads cannot be known, so no key can be worked out from a part of a row through it.
    scope.mark(Footprint.Trait.VARIES);
    scope.mark(Footprint.Trait.FILTERS);
    scope.mark(Footprint.Trait.MAY_MULTIPLY);
    Program program =
        new Program(code.runnable(), constants(scope), time, memory, scope.isStream());
    return new ScriptAction(program, new ScriptOutputs(scope, outputs));
  }

  /** Those that are the same for every row. */
  private static Map<String, Object> constants(Scope scope) {
    Map<String, Object> constants = scope.constants();
    constants
        .values()
        .removeIf(
            value ->
                value instanceof Map<?, ?> members
                    && members.values().stream().anyMatch(RowConstant.class::isInstance));
    return constants;
  }
}
