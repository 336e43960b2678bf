/** Parses dplyr pipelines, and translates them into the engine's actions. */
package io.refinery.engine.dplyr;
