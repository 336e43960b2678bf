/** Input that is past each row of docs/limits.md. */
package io.refinery.system.limits;
