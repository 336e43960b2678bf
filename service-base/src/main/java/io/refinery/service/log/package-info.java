/** Keeps secrets and records out of the logs. */
package io.refinery.service.log;
