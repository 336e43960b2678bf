/** The catalog of all that was decided, and the client that asks the controller to change it. */
package io.refinery.service.catalog;
