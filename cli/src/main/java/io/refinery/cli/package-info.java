/** The {@code refinery} command and its list of subcommands. */
package io.refinery.cli;
