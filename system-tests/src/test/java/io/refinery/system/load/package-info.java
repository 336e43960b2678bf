/** Long tests of what happens at full size: many flows, large files, large state. */
package io.refinery.system.load;
