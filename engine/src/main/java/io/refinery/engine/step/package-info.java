/** The interfaces and annotations with which a step is written. */
package io.refinery.engine.step;
