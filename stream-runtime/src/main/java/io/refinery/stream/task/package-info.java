/** One task of a flow: records in, and results out. */
package io.refinery.stream.task;
