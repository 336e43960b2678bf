/** Opens files by their format, with what all formats share: bytes, encodings and compression. */
package io.refinery.connectors.file;
