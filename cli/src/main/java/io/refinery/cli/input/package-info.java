/** Reads what a command is given: a flow's file, and a source's options as flags. */
package io.refinery.cli.input;
