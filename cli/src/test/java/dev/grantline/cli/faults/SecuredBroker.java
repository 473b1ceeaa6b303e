package dev.grantline.cli.faults;

import static dev.grantline.cli.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grantline.audit.api.internal.SelfSignedCertificate;
import dev.grantline.cli.local.EmbeddedBroker;
import dev.grantline.cli.local.Loopback;
import dev.grantline.schemas.kafka.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import tools.jackson.databind.JsonNode;

/**
 * A broker that requires TLS and SASL, and denies whatever no ACL allows. The test itself, as the
 * Kafka team, comes in by another listener.
 */
final class SecuredBroker implements AutoCloseable {
  private static final String LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  static final String PASSWORD = "only-for-this-test";

  private final Path directory;
  private final Path authority;
  private final String address = Loopback.HOST + ":" + Loopback.freePort();
  private final EmbeddedBroker broker;

  SecuredBroker(Path directory, List<String> users) throws IOException, InterruptedException {
    this.directory = directory;
    SelfSignedCertificate credential = SelfSignedCertificate.of("EC");
    this.authority = Files.writeString(directory.resolve("ca.pem"), credential.certificate());
    int port = Loopback.freePort();
    String controller = Loopback.HOST + ":" + Loopback.freePort();
    String accounts =
        users.stream()
            .map(user -> "user_%s=\"%s\"".formatted(user, PASSWORD))
            .collect(joining(" "));
    broker =
        EmbeddedBroker.start(
            directory.resolve("broker"),
            port,
            Map.of(
                "controller.quorum.voters",
                "1@" + controller,
                "listeners",
                "CLIENT://%s:%d,CONTROLLER://%s,SECURE://%s"
                    .formatted(Loopback.HOST, port, controller, address),
                "listener.security.protocol.map",
                "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT,SECURE:SASL_SSL",
                "sasl.enabled.mechanisms",
                "PLAIN",
                "listener.name.secure.plain.sasl.jaas.config",
                LOGIN + " required " + accounts + ";",
                "ssl.keystore.type",
                "PEM",
                "ssl.keystore.key",
                credential.key(),
                "ssl.keystore.certificate.chain",
                credential.certificate(),
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "super.users",
                "User:ANONYMOUS"));
  }

  String address() {
    return address;
  }

  String administratorsAddress() {
    return broker.address();
  }

  Path configOf(String user) throws IOException {
    return configOf(user, PASSWORD);
  }

  /** The file that docs/reference/kafka.md shows. */
  Path configOf(String user, String password) throws IOException {
    return Files.writeString(
        Files.createTempFile(directory, user, ".properties"),
        """
        security.protocol=SASL_SSL
        sasl.mechanism=PLAIN
        sasl.jaas.config=%s required username="%s" password="%s";
        ssl.truststore.type=PEM
        ssl.truststore.location=%s
        """
            .formatted(LOGIN, user, password, authority));
  }

  /** Creates what {@code grantline topics -o json} printed, with a user for each role. */
  void provide(JsonNode needs) throws ExecutionException, InterruptedException {
    List<NewTopic> topics = needs.path("topics").valueStream().map(SecuredBroker::topic).toList();
    List<AclBinding> acls = needs.path("acls").valueStream().flatMap(SecuredBroker::acls).toList();
    try (Admin admin = Kafka.at(broker.address()).admin()) {
      admin.createTopics(topics).all().get();
      admin.createAcls(acls).all().get();
      eventually(
          () ->
              assertThat(admin.describeAcls(AclBindingFilter.ANY).values().get())
                  .containsAll(acls));
    }
  }

  private static NewTopic topic(JsonNode topic) {
    Map<String, String> config = new HashMap<>();
    topic.path("config").forEachEntry((setting, value) -> config.put(setting, value.asString()));
    return new NewTopic(
            topic.path("name").asString(),
            topic.path("partitions").asInt(),
            topic.path("replicationFactor").asShort())
        .configs(config);
  }

  private static Stream<AclBinding> acls(JsonNode acl) {
    ResourcePattern resource =
        new ResourcePattern(
            ResourceType.fromString(acl.path("resourceType").asString()),
            acl.path("name").asString(),
            PatternType.fromString(acl.path("patternType").asString()));
    String user = "User:" + acl.path("role").asString();
    return acl.path("operations")
        .valueStream()
        .map(operation -> AclOperation.fromString(operation.asString()))
        .map(operation -> new AccessControlEntry(user, "*", operation, AclPermissionType.ALLOW))
        .map(entry -> new AclBinding(resource, entry));
  }

  @Override
  public void close() {
    broker.close();
  }
}
