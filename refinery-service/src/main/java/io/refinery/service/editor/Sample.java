package io.refinery.service.editor;

import io.refinery.engine.row.RowSchema;
import java.util.List;

/**
 * Records of a source, in its order.
 *
 * @param whole whether the source has no others
 */
record Sample(RowSchema rowSchema, List<Line> lines, boolean whole, List<String> notes) {}
