package io.refinery.connectors.table;

import org.jspecify.annotations.Nullable;

/**
 * A column of a table.
 *
 * @param declared its SQL type, as the database spells it
 * @param hasDefault whether the database has a value for a row that gives none
 * @param generated whether only the database may write it
 */
public record TableColumn(
    String name,
    String declared,
    SqlType sqlType,
    boolean nullable,
    boolean hasDefault,
    boolean generated,
    @Nullable String comment) {}
