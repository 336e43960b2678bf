/** A service's process: its lasting id, its folders, and its end with its parent. */
package io.refinery.service.process;
