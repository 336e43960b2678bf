/** Refinery on brokers that differ from its own: in their rules, their logins or their age. */
package io.refinery.system.clusters;
