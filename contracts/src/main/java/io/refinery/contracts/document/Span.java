package io.refinery.contracts.document;

import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A stretch of a document, as offsets into its text. The end is exclusive.")
public record Span(int start, int end) {}
