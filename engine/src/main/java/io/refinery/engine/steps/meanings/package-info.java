/** Steps that rely on what a column means, such as a phone number or a URL. */
package io.refinery.engine.steps.meanings;
