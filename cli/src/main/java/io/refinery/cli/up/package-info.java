/** Starts the servers as child processes and supervises them, and checks existing ones. */
package io.refinery.cli.up;
