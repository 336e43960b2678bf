package io.refinery.engine.step;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that every step takes. */
public record StepSettings(
    @Param("What the step does.") String op,
    @Shown(value = "Id", hint = "Its name in rejects and metrics.")
        @Param(
            "The step's name in rejects and metrics. The default is its op, then op_2 and so on.")
        @Nullable String id,
    @Shown(value = "Reads", use = Shown.Use.RARE)
        @Param(
            value =
                "The source, step or route whose rows it takes, or a list to merge. The default is the step above.",
            otherwise = "[]")
        List<String> input,
    @Shown(value = "Only for rows where", builder = Shown.Builder.CONDITION)
        @Param(
            name = "if",
            value =
                "An expression: a step that works row by row leaves the rows untouched for which it is not true.")
        Node.@Nullable Scalar condition,
    @Shown("Note") @Param("A remark for readers of the flow.") @Nullable String note,
    @Param(value = "Constants for this step, over those of the flow.", otherwise = "{}")
        Node.Mapping constants,
    @Param(value = "Whether the step is left out.", otherwise = "false") boolean disabled,
    @Shown("When a row fails here")
        @Param(value = "What becomes of a row on which the step fails.", otherwise = "reject")
        OnError onError) {

  /** The keys that a block or a plugin's step may declare as parameters of its own. */
  public static final Set<String> YIELDING = Set.of("input", "if");
}
