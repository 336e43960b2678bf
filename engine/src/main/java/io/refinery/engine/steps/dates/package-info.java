/** Steps on dates and times. */
package io.refinery.engine.steps.dates;
