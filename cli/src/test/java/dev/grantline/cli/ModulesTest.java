package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.harness.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the poms to the table in the architecture page. The compiler does the rest, since a module
 * can import only what its pom brings.
 */
class ModulesTest {
  private static final String OURS = "grantline-";

  @Test
  void eachModuleDependsOnWhatTheArchitecturePageSays() throws IOException {
    Map<String, List<String>> documented = new LinkedHashMap<>();
    for (List<String> row : ManualPage.of("docs/design/architecture.md").rows("Modules")) {
      documented.put(
          ManualPage.names(row.get(0)).get(0),
          row.get(2).equals("all above")
              ? List.copyOf(documented.keySet())
              : ManualPage.names(row.get(2)));
    }

    assertThat(documented.keySet())
        .containsExactlyInAnyOrderElementsOf(Poms.read(".", "modules/module"));
    documented.forEach(
        (module, allowed) -> {
          assertThat(allowed).as("%s in the table", module).containsAll(modulesUsedBy(module));
          assertThat(reachedFrom(module)).as("%s in its pom", module).containsAll(allowed);
        });
  }

  @Test
  void theRevocationPassesThroughClassesThatExist() throws IOException {
    String module = null;
    for (List<String> row :
        ManualPage.of("docs/design/architecture.md").rows("One revocation, class by class")) {
      module = row.get(0).isEmpty() ? module : ManualPage.names(row.get(0)).get(0);
      try (Stream<Path> sources =
          Files.walk(Installation.ROOT.resolve(module).resolve("src/main"))) {
        assertThat(sources.map(file -> file.getFileName().toString()))
            .contains(ManualPage.names(row.get(1)).get(0) + ".java");
      }
    }
    assertThat(module).isEqualTo("audit");
  }

  @Test
  void theRulesSeeNeitherKafkaNorAKubernetesClient() {
    assertThat(dependencies("rules")).containsExactly("grantline-schemas");
    assertThat(dependencies("schemas")).noneMatch(name -> name.matches("(kafka|kubernetes).*"));
  }

  @Test
  void theGateReadsFilesWithoutAKubernetesClient() {
    assertThat(reachedFrom("gate").stream().flatMap(module -> dependencies(module).stream()))
        .isNotEmpty()
        .noneMatch(name -> name.startsWith("kubernetes"));
  }

  private static List<String> dependencies(String module) {
    List<String> names = Poms.read(module, "dependencies/dependency/artifactId");
    Poms.read(module, "dependencies/dependency[scope='test']/artifactId").forEach(names::remove);
    return names;
  }

  private static List<String> modulesUsedBy(String module) {
    return dependencies(module).stream()
        .filter(name -> name.startsWith(OURS))
        .map(name -> name.substring(OURS.length()))
        .toList();
  }

  private static List<String> reachedFrom(String module) {
    List<String> reached = new ArrayList<>(modulesUsedBy(module));
    modulesUsedBy(module).forEach(used -> reached.addAll(reachedFrom(used)));
    return reached;
  }
}
