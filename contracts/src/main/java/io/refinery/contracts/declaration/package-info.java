/** Binds a parsed document to annotated Java records. */
package io.refinery.contracts.declaration;
