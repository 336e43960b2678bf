/** The profile service's settings. */
package io.refinery.profiles.config;
