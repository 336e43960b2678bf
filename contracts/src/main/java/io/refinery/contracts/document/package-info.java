/** Parses YAML and JSON into nodes with positions, and reports problems at them. */
package io.refinery.contracts.document;
