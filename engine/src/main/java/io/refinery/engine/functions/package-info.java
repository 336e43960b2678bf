/** The functions of expressions. */
package io.refinery.engine.functions;
