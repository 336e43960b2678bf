/** The model of a flow: its sources, targets and options. */
package io.refinery.contracts.flow;
