/** The model of a job: a flow that runs to the end of its input. */
package io.refinery.contracts.job;
