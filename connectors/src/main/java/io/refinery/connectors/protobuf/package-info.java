/** Protobuf messages to rows and back, and the schemas that rows call for. */
package io.refinery.connectors.protobuf;
