package dev.grantline.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.grantline.audit.api.ApiClient;
import dev.grantline.audit.api.Resumption;
import dev.grantline.audit.model.Model;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.query.HistoryItem;
import dev.grantline.audit.query.News;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Terms;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicIds;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    description = "Follows changes to access as they happen. JSON is one object per line.")
final class WatchCommand implements Callable<Integer> {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration RETRY = Duration.ofSeconds(2);

  @Mixin private FilterOptions filters;
  @Mixin private AnswerOptions answers;
  @Mixin private EvidenceOptions evidence;
  @Mixin private ServerOptions server;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "First shows the changes from this time on. Default: now.")
  private @Nullable String since;

  private final Resumption resumption = new Resumption();
  private boolean began;

  @Override
  public Integer call() throws InterruptedException {
    Instant start = requireNonNullElse(answers.parse(since), answers.now());
    Terms terms =
        new Terms(answers.now()).with("cluster", evidence.clusters()).with("since", start);
    filters.addTo(terms);
    Filter filter = terms.filter();
    Optional<ApiClient> client = server.client();
    if (client.isPresent()) {
      repeat(
          () -> {
            resumption.startOver();
            client.get().watch(terms, this::print);
          });
    } else {
      try (Lifetime lifetime = new Lifetime()) {
        if (evidence.exports().isEmpty()) {
          Kafka kafka = evidence.topics(lifetime).kafka();
          repeat(() -> follow(TopicSetup.existing(kafka), new News(filter, start)));
        } else {
          step(evidence.model(lifetime), new News(filter, start));
        }
      }
    }
    return 0;
  }

  /** A closed pipe ends the watch. Only a failure to begin is final. */
  private void repeat(Runnable step) throws InterruptedException {
    do {
      try {
        step.run();
        Thread.sleep(POLL.toMillis());
      } catch (Problem e) {
        if (!began) {
          throw e;
        }
        answers.output().note("Warning: " + e.getMessage() + " Trying again.");
        Thread.sleep(RETRY.toMillis());
      }
    } while (!answers.output().isClosed());
  }

  /** Ends when a topic is made anew, since a rebuilt trail has other offsets. */
  private void follow(Topics topics, News news) {
    Map<String, String> ids =
        topics.ids().keySet().stream().collect(toMap(topics::name, topics::id));
    resumption.startOver();
    try (Model model = evidence.modelOf(topics);
        Admin admin = topics.kafka().admin()) {
      while (!answers.output().isClosed() && TopicIds.of(admin, ids.keySet()).equals(ids)) {
        step(model, news);
        Uninterruptibles.sleepUninterruptibly(POLL);
      }
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private void step(Model model, News news) {
    model.catchUp(Instant.EPOCH, new ProgressBar(answers.output().err()));
    Answer<HistoryItem> batch;
    do {
      batch =
          model
              .cache()
              .read(
                  sql -> {
                    Queries queries = new Queries(sql);
                    return news.next(queries, queries.endOfHistory());
                  });
    } while (print(batch) && batch.next() != null);
  }

  /** Returns whether anyone still reads. */
  private boolean print(Answer<HistoryItem> news) {
    Answer<HistoryItem> batch = resumption.unseen(news);
    answers.output().stream(
        batch.items(),
        !began,
        Columns.HISTORY.header(),
        Columns.HISTORY.rows(batch.items(), answers::show));
    answers.warn(batch);
    began = true;
    return !answers.output().isClosed();
  }
}
