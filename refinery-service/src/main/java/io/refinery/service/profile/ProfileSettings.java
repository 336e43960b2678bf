package io.refinery.service.profile;

import org.jspecify.annotations.Nullable;

/**
 * What an operator chooses about live profiles.
 *
 * @param address where the profile service answers, or null if there is none
 * @param byDefault whether a flow that does not say is profiled
 * @param token what the profile service is shown, if it is guarded
 */
public record ProfileSettings(@Nullable String address, boolean byDefault, @Nullable String token) {
  public static final ProfileSettings NONE = new ProfileSettings(null, false, null);

  public static final String ABSENT =
      "this server has no profile service; start refinery up without --no-profiles, or set REFINERY_PROFILES_URL";
}
