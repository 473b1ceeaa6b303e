package dev.grantline.bench;

import com.google.common.base.Verify;
import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import dev.grantline.schemas.Kind;
import dev.grantline.schemas.avro.ObjectId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The gate on a repository of many teams, with one object in each file. */
final class GateBenchmark {
  private static final int OBJECTS_PER_TEAM = 100;
  private static final int RUNS = 5;

  private final Testbed site;
  private final Path root;

  private GateBenchmark(Testbed site) {
    this.site = site;
    this.root = site.file("repository");
  }

  static void run(Testbed site, int objects) throws Exception {
    new GateBenchmark(site).run(objects / OBJECTS_PER_TEAM);
  }

  private void run(int teams) throws Exception {
    time("gate --help", "gate", "--help");
    time("lint, one small file", "lint", "examples/cluster-user.yaml");
    write(teams, "a");
    git("init");
    git("add", "--all");
    git(
        "-c",
        "user.name=bench",
        "-c",
        "user.email=bench@example.com",
        "commit",
        "--no-gpg-sign",
        "-m",
        "base");
    String[] gate = {"gate", "--base", "HEAD", root.toString()};
    Files.delete(
        file(SampleObject.grant("catalog", Kind.COMPONENT_VERSION, "team-0", Kind.RELEASE)));
    time("gate, %,d objects a side, one grant deleted".formatted(teams * OBJECTS_PER_TEAM), gate);
    write(teams, "b");
    time("gate, the same with every file changed", gate);
  }

  /** Each team has 2 grants, 38 Releases, 10 Profiles and 50 Targets. */
  private void write(int teams, String ring) throws IOException {
    for (int team = 0; team < teams; team++) {
      String home = "team-" + team;
      String edge = "edge-" + team;
      List<SampleObject> objects = new ArrayList<>();
      objects.add(SampleObject.grant("catalog", Kind.COMPONENT_VERSION, home, Kind.RELEASE));
      objects.add(SampleObject.grant(edge, Kind.TARGET, home, Kind.PROFILE, Kind.RELEASE_BINDING));
      for (int i = 0; i < 38; i++) {
        objects.add(
            SampleObject.of(
                Kind.RELEASE.id(home, "app-" + i), Kind.COMPONENT_VERSION.id("catalog", "v" + i)));
      }
      for (int i = 0; i < 10; i++) {
        objects.add(
            SampleObject.of(Kind.PROFILE.id(home, "app-" + i), Kind.RELEASE.id(home, "app-" + i))
                .selecting(ring));
      }
      for (int i = 0; i < 50; i++) {
        objects.add(
            SampleObject.of(Kind.TARGET.id(edge, "edge-" + i), Kind.REGISTRY.id(edge, "charts")));
      }
      for (SampleObject object : objects) {
        MoreFiles.createParentDirectories(file(object));
        Files.writeString(file(object), "---\n" + object.inRing(ring).json().toPrettyString());
      }
    }
  }

  private Path file(SampleObject object) {
    ObjectId id = object.id();
    return root.resolve(id.getNamespace()).resolve(id.getKind() + "-" + id.getName() + ".yaml");
  }

  private void git(String... arguments) throws Exception {
    site.time(site.launcher().command(Lists.asList("git", arguments)).directory(root.toFile()));
  }

  /** Status 1 is a finding, and as good a run as any. */
  private void time(String what, String... arguments) throws Exception {
    Measurements.Work run =
        () ->
            Verify.verify(
                site.start(site.launcher(arguments)).waitFor() <= 1, "%s could not run", what);
    Measurements.print(what, Measurements.median(RUNS, () -> Measurements.seconds(run)), "s");
  }
}
