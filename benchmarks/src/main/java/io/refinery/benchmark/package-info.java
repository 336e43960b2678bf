/** Measures the product: files, tables, scripts and hot paths. */
package io.refinery.benchmark;
