/** Runs the examples of the manual's guides, as their pages give them. */
package io.refinery.system.manual;
