package io.refinery.engine.step;

import io.refinery.contracts.flow.Type;
import io.refinery.engine.row.Row;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A constant that a step works out as the flow runs, so that it is looked up for each row. */
public record RowConstant(Type type, Function<Row, @Nullable Object> value) {}
