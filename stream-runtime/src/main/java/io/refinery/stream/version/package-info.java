/** The versions of a flow, and what state carries over between them. */
package io.refinery.stream.version;
