package io.refinery.service.editor;

import io.refinery.contracts.report.ProfileLevel;
import io.refinery.contracts.report.ProfileReport;
import io.refinery.contracts.report.SuggestedCheck;
import io.refinery.engine.profile.Checks;
import io.refinery.engine.profile.Profile;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A sample's profile, before and after some of a flow's steps.")
public record SampleProfile(
    ProfileReport before,
    ProfileReport after,
    @Schema(description = "For the rows after the steps.") List<SuggestedCheck> checks) {

  static SampleProfile of(Sheet source, Sheet sheet, boolean onTopic) {
    ProfileReport after = report(sheet);
    return new SampleProfile(
        source.equals(sheet) ? after : report(source), after, Checks.from(after, onTopic));
  }

  private static ProfileReport report(Sheet sheet) {
    Profile profile = new Profile(ProfileLevel.ADVANCED);
    profile.expect(sheet.rowSchema().names());
    sheet.rows().forEach(profile::add);
    return profile.report(ProfileLevel.ADVANCED, sheet.rowSchema(), sheet.meanings());
  }
}
