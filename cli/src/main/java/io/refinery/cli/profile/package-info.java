/** Makes profiles at the command line, and prints them. */
package io.refinery.cli.profile;
