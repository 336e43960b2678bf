package io.refinery.connectors.table;

import io.refinery.contracts.flow.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column that is to be made.
 *
 * @param scale the decimal places that it needs
 */
record NewColumn(String name, Type type, int scale, @Nullable String description) {}
