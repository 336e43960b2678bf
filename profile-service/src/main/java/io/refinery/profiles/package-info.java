/** Assembles and runs the profile service. */
package io.refinery.profiles;
