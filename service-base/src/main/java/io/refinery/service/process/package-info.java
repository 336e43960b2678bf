/** A service's process: its lasting id, and its end with its parent. */
package io.refinery.service.process;
