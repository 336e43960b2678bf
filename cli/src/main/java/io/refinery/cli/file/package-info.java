/** Commands that work on local files, with no server. */
package io.refinery.cli.file;
