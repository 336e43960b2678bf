/** Starts the servers as child processes, and supervises them. */
package io.refinery.cli.up;
