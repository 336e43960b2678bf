/** Reads samples of topics, for checks, diffs and the editor. */
package io.refinery.service.sample;
