/** Input that is past each row of docs/reference/limits.md. */
package io.refinery.system.limits;
