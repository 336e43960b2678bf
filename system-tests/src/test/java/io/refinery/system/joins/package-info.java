/** Orders joined to their payments, at full size. */
package io.refinery.system.joins;
