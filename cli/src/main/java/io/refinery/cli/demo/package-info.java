/** The command that starts the servers with example data and flows. */
package io.refinery.cli.demo;
