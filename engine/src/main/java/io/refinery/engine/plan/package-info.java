/** Compiles a flow to a plan, and runs rows through it. */
package io.refinery.engine.plan;
