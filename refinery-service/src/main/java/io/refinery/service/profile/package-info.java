/** Chooses the topics to profile, and asks the profile service about them. */
package io.refinery.service.profile;
