/** Schemas as a registry holds them: text, and references to other schemas. */
package io.refinery.schemas;
