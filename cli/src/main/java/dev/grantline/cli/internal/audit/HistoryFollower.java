package dev.grantline.cli.internal.audit;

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
import dev.grantline.cli.internal.ResourceScope;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import dev.grantline.cli.internal.output.CatchUpProgressBar;
import dev.grantline.cli.internal.output.OutputOptions;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.kafka.Kafka;
import dev.grantline.schemas.kafka.TopicSetup;
import dev.grantline.schemas.kafka.Topics;
import dev.grantline.schemas.kafka.internal.TopicIds;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;

/** Prints changes to access as they happen, each once, until standard output is closed. */
final class HistoryFollower {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration RETRY = Duration.ofSeconds(2);

  private final AnswerOutputOptions answers;
  private final OutputOptions output;
  private final Resumption resumption = new Resumption();
  private boolean began;

  HistoryFollower(AnswerOutputOptions answers) {
    this.answers = answers;
    this.output = answers.output();
  }

  void followServer(ApiClient client, Terms terms) throws InterruptedException {
    repeat(() -> client.watch(terms, this::print));
  }

  /** Exports never grow, so they are read once. */
  void followLog(LogSourceOptions source, Filter filter, Instant since)
      throws InterruptedException {
    try (ResourceScope resources = new ResourceScope()) {
      if (source.exports().isEmpty()) {
        Kafka kafka = source.kafka().existingTopics(resources).kafka();
        repeat(() -> followTopics(source, TopicSetup.existing(kafka), new News(filter, since)));
      } else {
        printNews(source.model(resources), new News(filter, since));
      }
    }
  }

  /** Opens a stream again whenever it ends. A failure is final only before the first answer. */
  private void repeat(Runnable stream) throws InterruptedException {
    do {
      try {
        resumption.startOver();
        stream.run();
        Thread.sleep(POLL.toMillis());
      } catch (Problem e) {
        if (!began) {
          throw e;
        }
        output.note("Warning: " + e.getMessage() + " Trying again.");
        Thread.sleep(RETRY.toMillis());
      }
    } while (!output.isClosed());
  }

  /** Ends when a topic is made anew, since a rebuilt trail has other offsets. */
  private void followTopics(LogSourceOptions source, Topics topics, News news) {
    var ids = topics.ids().keySet().stream().collect(toMap(topics::name, topics::id));
    try (Model model = source.modelOf(topics);
        Admin admin = topics.kafka().admin()) {
      while (!output.isClosed() && TopicIds.of(admin, ids.keySet()).equals(ids)) {
        printNews(model, news);
        Uninterruptibles.sleepUninterruptibly(POLL);
      }
    } catch (KafkaException e) {
      throw topics.kafka().explain(e);
    }
  }

  private void printNews(Model model, News news) {
    model.catchUp(Instant.EPOCH, new CatchUpProgressBar(output.err()));
    Function<Queries, Answer<HistoryItem>> next = asked -> news.next(asked, asked.endOfHistory());
    Answer<HistoryItem> batch;
    do {
      batch = model.cache().read(sql -> next.apply(new Queries(sql)));
    } while (print(batch) && batch.next() != null);
  }

  /** Returns whether standard output is still open. */
  private boolean print(Answer<HistoryItem> news) {
    Answer<HistoryItem> batch = resumption.unseen(news);
    Columns<HistoryItem> columns = answers.shown(Columns.HISTORY);
    output.stream(
        batch.items(), !began, columns.header(), columns.rows(batch.items(), answers::show));
    answers.warn(batch);
    began = true;
    return !output.isClosed();
  }
}
