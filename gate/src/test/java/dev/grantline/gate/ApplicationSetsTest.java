package dev.grantline.gate;

import static dev.grantline.gate.TestRepository.account;
import static dev.grantline.gate.TestRepository.blocking;
import static dev.grantline.gate.TestRepository.gaps;
import static dev.grantline.gate.Yaml.gitOps;
import static dev.grantline.gate.Yaml.grant;
import static dev.grantline.gate.Yaml.release;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.gate.report.Report;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Generators that make the same Applications are no change, whichever they are. */
class ApplicationSetsTest {
  private static final String REPOSITORY = "repoURL: 'https://git.example/fleet.git'";
  private static final String TEAMS =
      "{git: {" + REPOSITORY + ", directories: [{path: 'teams/*'}]}}";

  private TestRepository project;

  @BeforeEach
  void create(@TempDir Path root) {
    project =
        new TestRepository(root, TestRepository.ON_PATH)
            .write("teams/provider/release.yaml", release("app", "catalog/v1"))
            .write(
                "teams/catalog/grant.yaml",
                grant("releases", "ComponentVersion", "provider", "Release"))
            .write("sites/a/site.json", "{\"team\": {\"name\": \"Catalog\"}}")
            .write("sites/b/c/site.json", "[{\"team\": {\"name\": \"Provider\"}}]")
            .write(
                "set.yaml",
                set(false, "{list: {elements: [{team: catalog}, {team: provider}]}}", "{{team}}"))
            .branch();
  }

  private static String set(boolean go, String generator, String team) {
    return gitOps(
        "ApplicationSet",
        "teams",
        "goTemplate: %s, generators: [%s], template: {metadata: {name: '%3$s'}, spec: {destination: {name: hub, namespace: '%3$s'}, source: {%4$s, path: 'teams/%3$s'}}}"
            .formatted(go, generator, team, REPOSITORY));
  }

  static Stream<Arguments> equivalents() {
    String files = "{git: {" + REPOSITORY + ", files: [{path: 'sites/*/site.json'}]}}";
    return Stream.of(
        Arguments.of(false, TEAMS, "{{path.basename}}"),
        Arguments.of(false, TEAMS, "{{path[1]}}"),
        Arguments.of(true, TEAMS, "{{ index .path.segments 1 }}"),
        Arguments.of(true, TEAMS, "{{ .missing | default .path.path | trimPrefix \"teams/\" }}"),
        Arguments.of(true, files, "{{ lower .team.name }}"),
        Arguments.of(
            true,
            "{matrix: {generators: [{list: {elements: [{top: teams}]}}, %s]}}"
                .formatted(TEAMS.replace("teams/", "{{.top}}/")),
            "{{.path.basename}}"),
        Arguments.of(
            false,
            "{merge: {mergeKeys: [id], generators: [{list: {elements: [{id: a, team: catalog}, {id: b, team: x}]}}, {list: {elements: [{id: b, team: provider}, {id: c, team: y}]}}]}}",
            "{{team}}"));
  }

  @ParameterizedTest
  @MethodSource("equivalents")
  void anEquivalentGeneratorIsNoChangeAndStillShowsARevocation(
      boolean go, String generator, String team) {
    Report swapped = project.write("set.yaml", set(go, generator, team)).gate();

    assertThat(swapped.verdict())
        .as(gaps(swapped))
        .isEqualTo("Passed: nothing blocks in 2 objects.");
    assertThat(blocking(project.commit().delete("teams/catalog").gate("HEAD", null)))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void anExcludedDirectoryIsUndeployed() {
    String generator =
        TEAMS.replace("directories: [", "directories: [{path: teams/catalog, exclude: true}, ");

    assertThat(
            blocking(project.write("set.yaml", set(false, generator, "{{path.basename}}")).gate()))
        .containsExactly("AccessRevoked hub");
  }

  @Test
  void aGeneratorsFileDecidesWhatIsDeployed() {
    String generator = "{git: {" + REPOSITORY + ", files: [{path: 'sites/**/site.json'}]}}";
    project
        .write("set.yaml", set(true, generator, "{{.team.name | lower}}"))
        .commit()
        .delete("sites/a");

    Report report = project.gate("HEAD", null);

    assertThat(blocking(report)).containsExactly("AccessRevoked hub");
    assertThat(account(report)).containsExactly("sites/a/site.json Rendered");
  }

  @Test
  void anExpressionThatIsNotEvaluatedCannotBeSwitchedTo() {
    project.write("set.yaml", set(true, TEAMS, "{{ if .path }}a{{ end }}"));

    assertThat(blocking(project.gate())).containsExactly("Unreadable");
  }
}
