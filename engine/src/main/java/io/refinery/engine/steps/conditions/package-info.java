/** Steps that filter rows or change values by a condition. */
package io.refinery.engine.steps.conditions;
