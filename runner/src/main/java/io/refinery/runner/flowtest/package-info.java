/** Runs the tests that users write for their flows. */
package io.refinery.runner.flowtest;
