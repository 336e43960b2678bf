package io.refinery.service.profile;

import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses about live profiles.
 *
 * @param address where the profile service answers, or null if there is none
 * @param byDefault whether a flow that does not say is profiled
 */
public record ProfileSettings(@Nullable String address, boolean byDefault) {
  public static final ProfileSettings NONE = new ProfileSettings(null, false);

  public static final String ABSENT =
      "this server has no profile service; start refinery up without --no-profiles, or set REFINERY_PROFILES_URL";
}
