/** What a command shows: text, tables, progress, failures and exit statuses. */
package io.refinery.cli.terminal;
