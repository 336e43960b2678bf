/** Evaluates flows' monitors, and calls their webhooks. */
package io.refinery.service.monitor;
