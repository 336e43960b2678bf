/** The built-in meanings, such as e-mail address and country. */
package io.refinery.engine.meanings;
