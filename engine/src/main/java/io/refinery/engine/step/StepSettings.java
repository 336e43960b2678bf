package io.refinery.engine.step;

import io.refinery.contracts.declaration.Param;
import io.refinery.contracts.declaration.Shown;
import io.refinery.contracts.document.Node;
import org.jspecify.annotations.Nullable;

/** The keys that every step takes. */
public record StepSettings(
    @Param("What the step does.") String op,
    @Shown(value = "Id", hint = "Its name in rejects and metrics.")
        @Param(
            "The step's name in rejects and metrics. The default is its op, then op_2 and so on.")
        @Nullable String id,
    @Shown("Note") @Param("A remark for readers of the flow.") @Nullable String note,
    @Param(value = "Constants for this step, over those of the flow.", otherwise = "{}")
        Node.Mapping constants,
    @Param(value = "Whether the step is left out.", otherwise = "false") boolean disabled,
    @Shown("When a row fails here")
        @Param(value = "What becomes of a row on which the step fails.", otherwise = "reject")
        OnError onError) {}
