/** Steps on text. */
package io.refinery.engine.steps.text;
