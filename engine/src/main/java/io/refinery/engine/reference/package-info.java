/** Generates the reference pages, the JSON Schema and the studio's forms from declarations. */
package io.refinery.engine.reference;
