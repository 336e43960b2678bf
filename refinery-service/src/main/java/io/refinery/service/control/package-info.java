/** The controller, which is elected and alone writes the catalog. */
package io.refinery.service.control;
