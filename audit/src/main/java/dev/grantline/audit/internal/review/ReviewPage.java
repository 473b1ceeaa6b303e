package dev.grantline.audit.internal.review;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import com.google.common.io.Resources;
import dev.grantline.audit.question.Columns;
import dev.grantline.schemas.Names;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a review as one HTML page that needs no other file and runs no script. */
final class ReviewPage {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private static final Pattern WRITTEN_TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\d [\\d:.]{12}");
  private static final int SHORT_CELL = 12;

  /** Columns that only the CSV and JSON files have, so that the tables fit a sheet of paper. */
  private static final Set<String> LEFT_OUT = Set.of("revocation");

  private final AccessReview review;
  private final boolean signed;
  private final PrintWriter out;

  ReviewPage(AccessReview review, boolean signed, PrintWriter out) {
    this.review = review;
    this.signed = signed;
    this.out = out;
  }

  void write() throws IOException {
    List<ReviewSection<?>> sections = ReviewSection.allOf(review);
    String title = text("Access review of the namespace " + review.namespace());
    out.print(
        """
        <!doctype html>
        <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>%1$s</title>
        <style>
        %2$s</style>
        <h1>%1$s</h1>
        <p class="period">From %3$s until, and not including, %4$s. All times are UTC.</p>
        <p>Clusters: %5$s. This review covers references between objects that lead into or out of
        the namespace. It says what was permitted, and not what was done with it. Kubernetes RBAC is not covered.</p>
        """
            .formatted(
                title,
                Resources.toString(Resources.getResource(ReviewPage.class, "review.css"), UTF_8),
                time(review.since()),
                time(review.until()),
                text(
                    review.heads().stream()
                        .map(AccessReview.ChainHead::cluster)
                        .collect(joining(", ")))));
    if (!review.gaps().isEmpty()) {
      out.print(
          "<p class=\"warning\">The log has <a href=\"#gaps\">gaps</a> in this period, so this review may be incomplete.</p>\n");
    }
    out.print("<nav>\n");
    for (ReviewSection<?> section : sections) {
      out.print(
          "<a href=\"#%s\"><b>%s</b> %s</a>\n"
              .formatted(section.name(), String.valueOf(section.items().size()), section.title()));
    }
    out.print("</nav>\n");
    sections.forEach(this::section);
    howToCheck();
  }

  private <T> void section(ReviewSection<T> section) {
    out.print(
        "<h2 id=\"%s\">%s</h2>\n<p class=\"lead\">%s</p>\n"
            .formatted(section.name(), section.title(), section.lead()));
    if (section.items().isEmpty()) {
      out.print("<p class=\"none\">None on record.</p>\n");
      return;
    }
    Columns<T> columns = section.columns().withRanges();
    List<String> header = columns.header();
    int[] shown =
        IntStream.range(0, header.size())
            .filter(at -> !LEFT_OUT.contains(header.get(at)))
            .toArray();
    out.print("<table>\n<thead>");
    row("th", header, shown);
    out.print("<tbody>\n");
    section.forEachRow(columns, ReviewPage::time, cells -> row("td", cells, shown));
    out.print("</table>\n");
  }

  private void row(String tag, List<String> cells, int[] shown) {
    out.print("<tr>");
    for (int column : shown) {
      // Long names may break anywhere, so short words and times must be kept whole.
      String cell = cells.get(column);
      out.print("<" + tag + (cell.length() <= SHORT_CELL ? " class=\"short\">" : ">"));
      out.print(WRITTEN_TIME.matcher(text(cell)).replaceAll("<time>$0</time>") + "</" + tag + ">");
    }
    out.print("</tr>\n");
  }

  private void howToCheck() {
    out.print(
        """
        <section>
        <h2 id="check">How to check this review</h2>
        <p>The same facts are in report.json, and in a CSV file for each table. In the folder of this page,
        this shows that every file is as SHA256SUMS lists it:</p>
        <pre>sha256sum -c SHA256SUMS</pre>
        """);
    out.print(
        signed
            ? """
            <p>With OpenSSL 3, this shows that the holder of a key signed that list. Get the public key from
            its owner by another way than this folder, since anyone can sign with a key of their own.</p>
            <pre>openssl pkeyutl -verify -rawin -pubin -inkey PUBLIC_KEY.pem -in SHA256SUMS -sigfile SHA256SUMS.sig</pre>
            <p>The signature shows who vouches for these files, and not that the log is true.</p>
            """
            : "<p class=\"warning\">This review is not signed. Whoever changes a file can change that list too.</p>\n");
    out.print(
        """
        <p>Whoever has the log, or an export of it, can check that it holds each hash above, and can write
        this review again for the same period:</p>
        <pre>grantline audit verify --head HASH</pre>
        </section>
        """);
  }

  private static String time(@Nullable Instant time) {
    return time == null ? "" : TIME.format(time);
  }

  private static String text(String written) {
    return HtmlEscapers.htmlEscaper().escape(Names.inert(written));
  }
}
