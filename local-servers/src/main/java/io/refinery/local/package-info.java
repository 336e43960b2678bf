/** What the local servers' processes share. */
package io.refinery.local;
