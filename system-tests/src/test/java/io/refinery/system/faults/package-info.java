/** Workloads with known answers, run through faults and through an upgrade. */
package io.refinery.system.faults;
