package dev.grantline.audit.internal.review;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingOutputStream;
import dev.grantline.audit.Json;
import dev.grantline.audit.question.Columns;
import dev.grantline.audit.question.Csv;
import dev.grantline.signing.internal.SigningKey;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes the files of a review, the list of their hashes, and a signature of that list. */
public final class ReviewFiles {
  private static final String SUMS = "SHA256SUMS";

  /** Where the files go. Each stream is closed before the next is opened. */
  interface Destination {
    OutputStream open(String name) throws IOException;
  }

  private interface Content {
    void writeTo(PrintWriter out) throws IOException;
  }

  private final Destination destination;
  private final SortedMap<String, HashCode> hashes = new TreeMap<>();

  ReviewFiles(Destination destination) {
    this.destination = destination;
  }

  /** Writes an unsigned review as a ZIP archive, and leaves the stream open. */
  public static void zip(AccessReview review, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    new ReviewFiles(name -> entry(zip, name)).write(review, null);
    zip.finish();
  }

  void write(AccessReview review, @Nullable SigningKey key) throws IOException {
    add("report.html", out -> new ReviewPage(review, key != null, out).write());
    add(
        "report.json",
        out -> {
          Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(out, review);
          out.print('\n');
        });
    for (ReviewSection<?> section : ReviewSection.allOf(review)) {
      add(section.name() + ".csv", out -> writeCsv(section, out));
    }
    StringBuilder sums = new StringBuilder();
    hashes.forEach((name, hash) -> sums.append(hash).append("  ").append(name).append('\n'));
    add(SUMS, out -> out.print(sums));
    if (key != null) {
      try (OutputStream out = destination.open(SUMS + ".sig")) {
        out.write(key.sign(sums.toString().getBytes(UTF_8)));
      }
    }
  }

  private static <T> void writeCsv(ReviewSection<T> section, PrintWriter out) {
    Columns<T> columns = section.columns();
    Csv.write(out, List.of(columns.header()));
    Lists.partition(section.items(), 10_000)
        .forEach(some -> Csv.write(out, columns.rows(some, Csv.timesIn(ZoneOffset.UTC))));
  }

  private void add(String name, Content content) throws IOException {
    HashingOutputStream file = new HashingOutputStream(Hashing.sha256(), destination.open(name));
    try (PrintWriter out = new PrintWriter(file, false, UTF_8)) {
      content.writeTo(out);
      if (out.checkError()) {
        throw new IOException("writing " + name + " failed");
      }
    }
    hashes.put(name, file.hash());
  }

  private static OutputStream entry(ZipOutputStream zip, String name) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    return new BufferedOutputStream(zip) {
      @Override
      public void close() throws IOException {
        flush();
        zip.closeEntry();
      }
    };
  }
}
