package dev.grantline.schemas.kafka;

import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.PatternType.LITERAL;
import static org.apache.kafka.common.resource.PatternType.PREFIXED;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;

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

/** A Kafka ACL that one role needs on one resource. Read and Write both imply Describe. */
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
    RoleAcls bridge =
        new RoleAcls(kafka, "bridge")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.DESIRED, Topic.ACTORS)
            .writes(Topic.EVENTS, Topic.CHECKPOINTS, Topic.ACTORS)
            .perCluster(TRANSACTIONAL_ID, kafka::transactionalId, clusters, WRITE);
    RoleAcls topology =
        new RoleAcls(kafka, "topology")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.DESIRED)
            .writes(Topic.DESIRED, Topic.ACCESS, Topic.REVOCATIONS, Topic.DEAD_LETTERS)
            .may(GROUP, LITERAL, kafka.applicationId(), READ)
            .may(TRANSACTIONAL_ID, PREFIXED, kafka.applicationId() + "-", WRITE);
    changelogs.forEach(
        changelog -> topology.may(TOPIC, LITERAL, changelog, READ, WRITE, DESCRIBE_CONFIGS));
    topology
        .may(TOPIC, LITERAL, kafka.openingsTopic(), WRITE, DESCRIBE_CONFIGS)
        .reads(Topic.ACCESS)
        .may(TOPIC, LITERAL, kafka.mirrorTopic(), READ, WRITE, DESCRIBE_CONFIGS)
        .may(GROUP, LITERAL, kafka.mirrorGroup(), READ)
        .may(TRANSACTIONAL_ID, PREFIXED, kafka.mirrorGroup() + ".", WRITE);
    RoleAcls sink =
        new RoleAcls(kafka, "sink")
            .checksTopics()
            .reads(Topic.DESIRED)
            .perCluster(GROUP, kafka::sinkGroup, clusters, READ);
    RoleAcls serve = new RoleAcls(kafka, "serve").checksTopics().audits().writes(Topic.ACTORS);
    RoleAcls audit = new RoleAcls(kafka, "audit").audits();
    RoleAcls restore =
        new RoleAcls(kafka, "restore")
            .checksTopics()
            .reads(Topic.EVENTS, Topic.ACCESS, Topic.ACTORS)
            .writes(Topic.EVENTS, Topic.CHECKPOINTS, Topic.ACTORS)
            .may(TRANSACTIONAL_ID, LITERAL, kafka.restoreTransactionalId(), WRITE);
    RoleAcls notify =
        new RoleAcls(kafka, "notify")
            .checksTopics()
            .reads(Topic.REVOCATIONS, Topic.ACTORS)
            .may(TOPIC, LITERAL, kafka.openingsTopic(), READ, DESCRIBE_CONFIGS)
            .may(GROUP, PREFIXED, kafka.notifierGroup(""), READ);
    return Stream.of(bridge, topology, sink, serve, audit, restore, notify)
        .flatMap(RoleAcls::acls)
        .toList();
  }

  private static final class RoleAcls {
    private record Resource(ResourceType type, PatternType pattern, String name) {
      Acl acl(String role, Set<AclOperation> operations) {
        return new Acl(role, type, pattern, name, List.copyOf(operations));
      }
    }

    private final Kafka kafka;
    private final String name;
    private final Map<Resource, Set<AclOperation>> allowed = new LinkedHashMap<>();

    RoleAcls(Kafka kafka, String name) {
      this.kafka = kafka;
      this.name = name;
    }

    /** Every role checks retention and the pinned partition count before it starts. */
    RoleAcls checksTopics() {
      return on(Topic.values(), DESCRIBE, DESCRIBE_CONFIGS).reads(Topic.CHECKPOINTS);
    }

    RoleAcls audits() {
      return reads(TopicSetup.READ.toArray(Topic[]::new))
          .may(GROUP, LITERAL, kafka.applicationId(), DESCRIBE)
          .perCluster(GROUP, kafka::sinkGroup, List.of(), DESCRIBE);
    }

    RoleAcls reads(Topic... topics) {
      return on(topics, READ);
    }

    RoleAcls writes(Topic... topics) {
      return on(topics, WRITE);
    }

    RoleAcls perCluster(
        ResourceType type,
        UnaryOperator<String> naming,
        List<String> clusters,
        AclOperation operation) {
      clusters.forEach(cluster -> may(type, LITERAL, naming.apply(cluster), operation));
      return clusters.isEmpty() ? may(type, PREFIXED, naming.apply(""), operation) : this;
    }

    private RoleAcls on(Topic[] topics, AclOperation... operations) {
      for (Topic topic : topics) {
        may(TOPIC, LITERAL, kafka.name(topic), operations);
      }
      return this;
    }

    @CanIgnoreReturnValue
    RoleAcls may(
        ResourceType type, PatternType pattern, String resource, AclOperation... operations) {
      allowed
          .computeIfAbsent(
              new Resource(type, pattern, resource), none -> EnumSet.noneOf(AclOperation.class))
          .addAll(List.of(operations));
      return this;
    }

    Stream<Acl> acls() {
      return allowed.entrySet().stream().map(entry -> entry.getKey().acl(name, entry.getValue()));
    }
  }
}
