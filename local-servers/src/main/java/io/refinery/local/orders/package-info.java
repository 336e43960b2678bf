/** Generates the demo's orders. */
package io.refinery.local.orders;
