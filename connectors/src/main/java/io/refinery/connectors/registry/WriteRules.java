package io.refinery.connectors.registry;

import io.refinery.connectors.protobuf.UnknownFields;

/**
 * What becomes of the parts of a row that a schema does not name.
 *
 * @param unknownFields those of the Protobuf fields that no schema declares which go along
 */
public record WriteRules(boolean ignoresNewColumns, UnknownFields unknownFields) {
  static final WriteRules OF_KEYS = new WriteRules(false, UnknownFields.NONE);
}
