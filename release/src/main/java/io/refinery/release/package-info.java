/** Packs a built checkout into one archive for each platform. */
package io.refinery.release;
