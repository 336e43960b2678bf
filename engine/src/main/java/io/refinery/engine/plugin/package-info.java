/** Finds the declared steps, functions and meanings, those of plugins too. */
package io.refinery.engine.plugin;
