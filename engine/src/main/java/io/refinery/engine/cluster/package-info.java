/** Groups different spellings of one value. */
package io.refinery.engine.cluster;
