package io.refinery.service.editor;

import io.refinery.engine.row.Heading;
import java.util.List;

/**
 * Records of a source, in its order.
 *
 * @param whole whether the source has no others
 */
record Sample(Heading heading, List<Line> lines, boolean whole, List<String> notes) {}
