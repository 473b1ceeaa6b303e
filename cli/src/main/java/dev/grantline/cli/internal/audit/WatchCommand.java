package dev.grantline.cli.internal.audit;

import static java.util.Objects.requireNonNullElse;

import dev.grantline.audit.api.ApiClient;
import dev.grantline.audit.query.Filter;
import dev.grantline.audit.question.Terms;
import dev.grantline.cli.internal.options.ApiClientOptions;
import dev.grantline.cli.internal.options.LogSourceOptions;
import dev.grantline.cli.internal.output.AnswerOutputOptions;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "watch",
    footer = "  grantline audit watch -n catalog",
    description = "Follows changes to access as they happen. JSON is one object per line.")
final class WatchCommand implements Callable<Integer> {
  @Mixin private QueryFilterOptions filters;
  @Mixin private AnswerOutputOptions answers;
  @Mixin private LogSourceOptions logSource;
  @Mixin private ApiClientOptions server;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "First shows the changes from this time on. Default: now.")
  private @Nullable String since;

  @Override
  public Integer call() throws InterruptedException {
    Instant start = requireNonNullElse(answers.parse(since), answers.now());
    Terms terms =
        new Terms(answers.now()).with("cluster", logSource.clusters()).with("since", start);
    filters.addTo(terms);
    Filter filter = terms.filter();
    Optional<ApiClient> client = server.client();
    if (client.isPresent()) {
      new HistoryFollower(answers).followServer(client.get(), terms);
    } else {
      new HistoryFollower(answers).followLog(logSource, filter, start);
    }
    return 0;
  }
}
