/** Authenticates the callers of both services' APIs. */
package io.refinery.service.gate;
