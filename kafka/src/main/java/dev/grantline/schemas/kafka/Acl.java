package dev.grantline.schemas.kafka;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;

/** What one role must be allowed to do to one resource. Read and Write both imply Describe. */
public record Acl(
    String role,
    ResourceType resourceType,
    PatternType patternType,
    String name,
    List<AclOperation> operations) {
  /**
   * All that each role needs, when none may create topics.
   *
   * @param clusters those to name one by one; empty for prefixes that cover any
   */
  public static List<Acl> all(Kafka kafka, List<String> changelogs, List<String> clusters) {
    Role bridge =
        new Role(kafka, "bridge")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.DESIRED, Topic.ACTORS)
            .writes(Topic.EVENTS, Topic.CHECKPOINTS, Topic.ACTORS)
            .perCluster(
                ResourceType.TRANSACTIONAL_ID,
                kafka::transactionalId,
                clusters,
                AclOperation.WRITE);
    Role topology =
        new Role(kafka, "topology")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.DESIRED)
            .writes(Topic.DESIRED, Topic.ACCESS, Topic.REVOCATIONS, Topic.DEAD_LETTERS)
            .may(ResourceType.GROUP, PatternType.LITERAL, kafka.applicationId(), AclOperation.READ)
            .may(
                ResourceType.TRANSACTIONAL_ID,
                PatternType.PREFIXED,
                kafka.applicationId() + "-",
                AclOperation.WRITE);
    changelogs.forEach(
        changelog ->
            topology.may(
                ResourceType.TOPIC,
                PatternType.LITERAL,
                changelog,
                AclOperation.READ,
                AclOperation.WRITE,
                AclOperation.DESCRIBE_CONFIGS));
    topology
        .reads(Topic.ACCESS)
        .may(
            ResourceType.TOPIC,
            PatternType.LITERAL,
            kafka.mirrorTopic(),
            AclOperation.READ,
            AclOperation.WRITE,
            AclOperation.DESCRIBE_CONFIGS)
        .may(ResourceType.GROUP, PatternType.LITERAL, kafka.mirrorGroup(), AclOperation.READ)
        .may(
            ResourceType.TRANSACTIONAL_ID,
            PatternType.PREFIXED,
            kafka.mirrorGroup() + ".",
            AclOperation.WRITE);
    Role sink =
        new Role(kafka, "sink")
            .checksTopics()
            .reads(Topic.DESIRED)
            .perCluster(ResourceType.GROUP, kafka::sinkGroup, clusters, AclOperation.READ);
    Role serve = new Role(kafka, "serve").checksTopics().audits().writes(Topic.ACTORS);
    Role audit = new Role(kafka, "audit").audits();
    Role restore =
        new Role(kafka, "restore")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.ACCESS, Topic.ACTORS)
            .writes(Topic.EVENTS, Topic.CHECKPOINTS, Topic.ACTORS)
            .may(
                ResourceType.TRANSACTIONAL_ID,
                PatternType.LITERAL,
                kafka.restoreTransactionalId(),
                AclOperation.WRITE);
    return Stream.of(bridge, topology, sink, serve, audit, restore).flatMap(Role::acls).toList();
  }

  private static final class Role {
    private record Resource(ResourceType type, PatternType pattern, String name) {}

    private final Kafka kafka;
    private final String name;
    private final Map<Resource, Set<AclOperation>> allowed = new LinkedHashMap<>();

    Role(Kafka kafka, String name) {
      this.kafka = kafka;
      this.name = name;
    }

    /** Every role checks retention and the pinned partition count before it starts. */
    Role checksTopics() {
      return on(Topic.values(), AclOperation.DESCRIBE, AclOperation.DESCRIBE_CONFIGS)
          .reads(Topic.CHECKPOINTS);
    }

    Role audits() {
      return reads(TopicSetup.READ.toArray(Topic[]::new))
          .may(
              ResourceType.GROUP, PatternType.LITERAL, kafka.applicationId(), AclOperation.DESCRIBE)
          .perCluster(ResourceType.GROUP, kafka::sinkGroup, List.of(), AclOperation.DESCRIBE);
    }

    Role reads(Topic... topics) {
      return on(topics, AclOperation.READ);
    }

    Role writes(Topic... topics) {
      return on(topics, AclOperation.WRITE);
    }

    Role perCluster(
        ResourceType type,
        UnaryOperator<String> naming,
        List<String> clusters,
        AclOperation operation) {
      clusters.forEach(cluster -> may(type, PatternType.LITERAL, naming.apply(cluster), operation));
      return clusters.isEmpty()
          ? may(type, PatternType.PREFIXED, naming.apply(""), operation)
          : this;
    }

    private Role on(Topic[] topics, AclOperation... operations) {
      Stream.of(topics)
          .forEach(
              topic -> may(ResourceType.TOPIC, PatternType.LITERAL, kafka.name(topic), operations));
      return this;
    }

    @CanIgnoreReturnValue
    Role may(ResourceType type, PatternType pattern, String resource, AclOperation... operations) {
      allowed
          .computeIfAbsent(
              new Resource(type, pattern, resource), none -> EnumSet.noneOf(AclOperation.class))
          .addAll(List.of(operations));
      return this;
    }

    Stream<Acl> acls() {
      return allowed.entrySet().stream()
          .map(
              entry ->
                  new Acl(
                      name,
                      entry.getKey().type(),
                      entry.getKey().pattern(),
                      entry.getKey().name(),
                      List.copyOf(entry.getValue())));
    }
  }
}
