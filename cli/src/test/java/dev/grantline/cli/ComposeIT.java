package dev.grantline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.cli.local.ExternalPrograms;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What can be known of the Compose stack without a Docker engine. */
class ComposeIT {
  private static final List<String> ROLES = List.of("bridge", "topology", "sink", "serve");
  private static JsonNode services;

  @BeforeAll
  static void resolve() {
    String config =
        ExternalPrograms.succeed(
            "docker-compose",
            "--file=compose/compose.yaml",
            "--profile=tools",
            "config",
            "--format=json");
    services = JsonMapper.shared().readTree(config).path("services");
  }

  @Test
  void everyRoleHasACommandLineAndVariablesThatItTakes() {
    for (String role : ROLES) {
      JsonNode service = services.path(role);
      assertThat(service.at("/command/0").asString()).isEqualTo(role);
      assertThat(CommandLines.variablesTakenBy(service.path("command")))
          .containsAll(service.path("environment").propertyNames());
    }
  }

  @Test
  void everyFileThatIsBuiltOrMountedExists() {
    assertThat(services.findValues("build"))
        .isNotEmpty()
        .allSatisfy(
            build -> assertThat(Path.of(build.path("context").asString(), "Dockerfile")).exists());
    assertThat(services.findValues("volumes").stream().flatMap(JsonNode::valueStream))
        .filteredOn(volume -> volume.path("type").asString().equals("bind"))
        .isNotEmpty()
        .allSatisfy(volume -> assertThat(Path.of(volume.path("source").asString())).exists());
  }

  @Test
  void portsArePublishedOnLoopbackOnly() {
    assertThat(services.findValues("ports").stream().flatMap(JsonNode::valueStream))
        .extracting(port -> port.path("host_ip").asString(""))
        .containsOnly("127.0.0.1");
  }

  @Test
  void itsKafkaIsTheOneThatTheBuildUses() {
    assertThat(services.at("/kafka/image").asString())
        .isEqualTo("apache/kafka:" + Poms.read(".", "properties/kafka.version").get(0));
  }
}
