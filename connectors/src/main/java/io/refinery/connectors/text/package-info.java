/** Lines of plain text, such as logs. */
package io.refinery.connectors.text;
