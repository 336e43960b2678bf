package io.refinery.engine.plan;

import io.refinery.engine.row.RowSchema;
import io.refinery.engine.step.Compilation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a source, step or target has compiled to.
 *
 * @param compilation shared with the nodes before and after it, as far as the next fork or merge
 * @param rowSchema the columns that leave it
 * @param joining the stage that takes the node's second input, if one does
 * @param datasets those that the flow has read up to here
 */
record CompiledNode(
    FlowNode node,
    Compilation compilation,
    RowSchema rowSchema,
    List<Stage> stages,
    List<KeyTracer.Move> moves,
    @Nullable Stage joining,
    Set<String> datasets) {}
