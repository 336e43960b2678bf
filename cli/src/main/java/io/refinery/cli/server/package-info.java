/** Commands that call a server's REST API. */
package io.refinery.cli.server;
