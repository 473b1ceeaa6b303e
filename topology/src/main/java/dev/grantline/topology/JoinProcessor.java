package dev.grantline.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grantline.rules.evaluator.Results;
import dev.grantline.rules.evaluator.internal.GrantJoin;
import dev.grantline.schemas.Aspect;
import dev.grantline.schemas.Codec;
import dev.grantline.schemas.Keys;
import dev.grantline.schemas.avro.Desired;
import dev.grantline.schemas.avro.Revocation;
import dev.grantline.schemas.avro.TrailRecord;
import dev.grantline.schemas.internal.ApiFamily;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.Topic;
import dev.grantline.schemas.kafka.internal.AlertType;
import java.util.Set;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/**
 * Runs a cluster's join on each change of its grants and other objects, and forwards the results.
 */
final class JoinProcessor implements Processor<String, JoinInput, String, OutputRecord> {
  private final RunningTasks tasks;
  private final Kafka kafka;
  private final Set<AlertType> sent;
  private ProcessorContext<String, OutputRecord> context;

  /** Only the alerts that are {@code sent} have a topic. */
  JoinProcessor(RunningTasks tasks, Kafka kafka, Set<AlertType> sent) {
    this.tasks = tasks;
    this.kafka = kafka;
    this.sent = sent;
  }

  @Initializer
  @Override
  public void init(ProcessorContext<String, OutputRecord> context) {
    this.context = context;
  }

  @Override
  public void process(Record<String, JoinInput> record) {
    TaskState task = tasks.of(context);
    String cluster = Keys.parts(Keys.clusterPrefix(record.key())).get(0);
    GrantJoin join = task.cluster(cluster).join();
    Results results = new Forwarding(task, join.alerts());
    if (record.value() instanceof JoinInput.Changed changed) {
      join.changed(changed.id(), changed.after(), results);
    } else if (record.value() instanceof JoinInput.Settled settled) {
      results.desired(Aspect.PROGRESS.key(cluster), settled.progress());
    } else {
      join.proceed(results);
    }
  }

  private final class Forwarding implements Results {
    private final TaskState task;
    private final boolean alerts;

    Forwarding(TaskState task, boolean alerts) {
      this.task = task;
      this.alerts = alerts;
    }

    @Override
    public void desired(String key, @Nullable Desired desired) {
      forward(
          kafka.name(Topic.DESIRED),
          key,
          desired == null ? null : Codec.DESIRED.encode(desired),
          new RecordHeaders());
    }

    @Override
    public void trail(TrailRecord record) {
      if (task.repair().isInTrail(record)) {
        return;
      }
      String cluster = record.getCluster();
      forward(
          kafka.name(Topic.ACCESS),
          Keys.of(cluster),
          Codec.TRAIL.encode(record),
          new RecordHeaders());
      if (alerts && record.getBody() instanceof Revocation revocation) {
        alert(AlertType.REVOCATION, record);
        // The sink turns this one into Kubernetes Events.
        if (ApiFamily.covering(revocation.getCause().getObject().getGroup())
            .has(ApiFamily.Trait.WRITTEN)) {
          desired(
              Aspect.REVOCATION.key(cluster),
              new Desired(record.getSequence(), record.getTime(), revocation));
        }
      }
    }

    @Override
    public void opening(TrailRecord record) {
      alert(AlertType.OPENING, record);
    }

    private void alert(AlertType type, TrailRecord record) {
      if (sent.contains(type)) {
        RecordHeaders headers = new RecordHeaders();
        headers.add("content-type", AlertCloudEvent.CONTENT_TYPE.getBytes(UTF_8));
        forward(
            type.topic(kafka),
            Keys.of(record.getCluster()),
            AlertCloudEvent.encode(type, record),
            headers);
      }
    }

    private void forward(String topic, String key, byte @Nullable [] value, RecordHeaders headers) {
      task.budget().count(key, value);
      context.forward(
          new Record<>(
              key, new OutputRecord(topic, value), context.currentSystemTimeMs(), headers));
    }
  }
}
