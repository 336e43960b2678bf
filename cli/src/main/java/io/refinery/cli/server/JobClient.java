package io.refinery.cli.server;

import io.refinery.contracts.report.JobReport;
import io.refinery.contracts.report.KeptProfile;
import io.refinery.contracts.report.ProfileResult;
import io.refinery.contracts.report.RunReport;
import io.refinery.contracts.report.Verdict;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The part of a server's API that is about one project's jobs. */
record JobClient(ServerClient server, String project) {
  Verdict save(JobFile job) {
    return server.put(job(job.name()), job.text(), job::render);
  }

  List<JobReport> list() {
    return List.of(server.call("GET", jobs(), JobReport[].class));
  }

  JobReport show(String name) {
    return server.call("GET", job(name), JobReport.class);
  }

  Verdict delete(String name) {
    return server.call("DELETE", job(name), Verdict.class);
  }

  RunReport start(String name) {
    return server.call("POST", job(name) + "/runs", RunReport.class);
  }

  List<RunReport> runs(String name) {
    return List.of(server.call("GET", job(name) + "/runs", RunReport[].class));
  }

  RunReport run(String name, int number) {
    return server.call("GET", runOf(name, number), RunReport.class);
  }

  RunReport cancel(String name, int number) {
    return server.call("POST", runOf(name, number) + "/cancel", RunReport.class);
  }

  List<String> log(String name, int number) {
    return List.of(server.call("GET", runOf(name, number) + "/log", String[].class));
  }

  void rejects(String name, int number, long limit, Consumer<String> line) {
    server.lines(runOf(name, number) + "/rejects?limit=" + limit, line);
  }

  ProfileResult profile(String name, int number) {
    return server.call("GET", runOf(name, number) + "/profile", ProfileResult.class);
  }

  List<KeptProfile> profiles(@Nullable String input) {
    String path =
        "projects/"
            + ServerClient.checked(project)
            + "/profiles"
            + (input == null ? "" : "?input=" + ServerClient.encode(input));
    return List.of(server.call("GET", path, KeptProfile[].class));
  }

  private String runOf(String name, int number) {
    return job(name) + "/runs/" + number;
  }

  private String job(String name) {
    return jobs() + "/" + ServerClient.checked(name);
  }

  private String jobs() {
    return "projects/" + ServerClient.checked(project) + "/jobs";
  }
}
