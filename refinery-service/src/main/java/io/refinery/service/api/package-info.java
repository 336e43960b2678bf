/** The REST API, and the studio's pages. */
package io.refinery.service.api;
