package io.refinery.contracts.document;

/** A stretch of a document, as offsets into its text. The end is exclusive. */
public record Span(int start, int end) {}
