/** The interfaces by which rows come in and go out, and their errors. */
package io.refinery.connectors;
