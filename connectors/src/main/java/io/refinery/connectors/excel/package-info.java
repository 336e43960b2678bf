/** Reads and writes sheets of .xlsx workbooks. */
package io.refinery.connectors.excel;
