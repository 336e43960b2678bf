/** Reads and writes files of JSON and JSON Lines. */
package io.refinery.connectors.json;
