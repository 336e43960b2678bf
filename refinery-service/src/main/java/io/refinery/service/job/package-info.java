/** Schedules jobs, and runs each in a process of its own. */
package io.refinery.service.job;
