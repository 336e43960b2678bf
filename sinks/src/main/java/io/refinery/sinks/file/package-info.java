/** The sink that writes rolling files. */
package io.refinery.sinks.file;
