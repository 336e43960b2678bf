/** Steps on numbers, and formulas. */
package io.refinery.engine.steps.numbers;
