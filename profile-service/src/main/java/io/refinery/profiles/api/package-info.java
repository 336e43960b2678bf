/** The profile service's REST API. */
package io.refinery.profiles.api;
