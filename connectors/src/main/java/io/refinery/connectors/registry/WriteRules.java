package io.refinery.connectors.registry;

/**
 * What becomes of the parts of a row that a schema does not name.
 *
 * @param keepsUnknownFields whether Protobuf fields that no schema declares go along
 */
public record WriteRules(boolean ignoresNewColumns, boolean keepsUnknownFields) {
  static final WriteRules OF_KEYS = new WriteRules(false, false);
}
