/** Runs scripts in sandboxed processes. */
package io.refinery.runner.script;
