package dev.grantline.cli.internal.admin;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import com.google.common.collect.Streams;
import dev.grantline.cli.internal.options.KafkaOptions;
import dev.grantline.cli.internal.options.NewTopicOptions;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.kafka.Acl;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Retention;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.topology.AccessTopology;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourceType;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "topics",
    footer = "  grantline topics --partitions 12 --replication-factor 3",
    description =
        "Prints every topic, group, transactional id and ACL, for a Kafka team to create. Needs no broker.")
public final class TopicsCommand implements Runnable {
  private record TopicItem(
      String name, int partitions, int replicationFactor, Map<String, String> config) {}

  private record KafkaResources(
      List<TopicItem> topics, List<String> groups, List<String> transactionalIds, List<Acl> acls) {}

  @Option(
      names = "--cluster",
      paramLabel = "NAME",
      split = ",",
      description =
          "Names this cluster's group and transactional id in the ACLs. Repeatable. Default: prefixes that cover any.")
  private List<String> clusters = new ArrayList<>();

  @Option(
      names = "--schema",
      description = "Prints the mirror's Avro schema instead, for a Schema Registry.")
  private boolean schema;

  @Mixin private NewTopicOptions topicOptions;
  @Mixin private OutputOptions output;
  @Mixin private KafkaOptions kafkaOptions;

  @Override
  public void run() {
    if (schema) {
      output.out().println(TrailRecord.getClassSchema());
      return;
    }
    Kafka kafka = kafkaOptions.at("");
    List<String> changelogs = AccessTopology.changelogs(kafka);
    List<TopicItem> topics =
        Streams.concat(
                Stream.of(Topic.values()).map(topic -> item(kafka.name(topic), topic.retention())),
                Stream.of(
                    item(kafka.openingsTopic(), Retention.THIRTY_DAYS),
                    item(kafka.mirrorTopic(), Retention.FOREVER)),
                changelogs.stream().map(changelog -> item(changelog, Retention.COMPACTED)))
            .toList();
    List<Acl> acls = Acl.all(kafka, changelogs, clusters);
    List<String> groups = named(acls, ResourceType.GROUP);
    var all = new KafkaResources(topics, groups, named(acls, ResourceType.TRANSACTIONAL_ID), acls);
    output.print(all, List.of("type", "name", "role", "settings"), () -> rows(all), "");
    output.note(
        "A name that ends in * is a prefix. `run` is bridge, topology, sink and serve. `ingest`, `cluster` and `audit actors` are bridge. `plan` and `status` are audit. What has mirror in its name is needed only with --schema-registry. If segment.ms may be set, 600000 on the compacted topics makes starts quicker.");
  }

  private TopicItem item(String name, Retention retention) {
    int replicas = topicOptions.replicationFactorOrDefault();
    return new TopicItem(
        name, topicOptions.partitionsOrDefault(), replicas, retention.settings(replicas));
  }

  private static List<String> named(List<Acl> acls, ResourceType type) {
    Stream<Acl> ofType = acls.stream().filter(acl -> acl.resourceType() == type);
    return ofType.map(TopicsCommand::pattern).distinct().toList();
  }

  private static String pattern(Acl acl) {
    return acl.name() + (acl.patternType() == PatternType.PREFIXED ? "*" : "");
  }

  private static List<List<String>> rows(KafkaResources all) {
    List<List<String>> rows = new ArrayList<>();
    for (TopicItem topic : all.topics()) {
      String config = Joiner.on(' ').withKeyValueSeparator('=').join(topic.config());
      String settings =
          "partitions=%d replication-factor=%d %s"
              .formatted(topic.partitions(), topic.replicationFactor(), config);
      rows.add(List.of("topic", topic.name(), "", settings));
    }
    all.groups().forEach(group -> rows.add(List.of("group", group, "", "")));
    all.transactionalIds().forEach(id -> rows.add(List.of("transactional id", id, "", "")));
    for (Acl acl : all.acls()) {
      String type = acl.resourceType().name().toLowerCase(Locale.ROOT).replace('_', ' ');
      String operations = acl.operations().stream().map(Enum::name).collect(joining(" "));
      rows.add(List.of("ACL on " + type, pattern(acl), acl.role(), operations));
    }
    return rows;
  }
}
