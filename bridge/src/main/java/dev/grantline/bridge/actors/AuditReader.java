package dev.grantline.bridge.actors;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.yaml.snakeyaml.reader.UnicodeReader;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Collects one cluster's changes to grants from Kubernetes audit events. It holds one event at a
 * time, since there can be any number, and most are about other things.
 */
public final class AuditReader {
  private static final String API_VERSION = "audit.k8s.io/v1";
  private static final JsonMapper JSON =
      JsonMapper.builder().disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  /** How a file starts that is a list of events or is indented, and so has no event a line. */
  private static final Pattern ONE_DOCUMENT =
      Pattern.compile("\\s*+(\\[\\s*+[{\\]]|\\{[ \\t]*+\\R|\\{[^{\\n]*\"items\"\\s*+:)");

  private static final Pattern EVENT =
      Pattern.compile("\"apiVersion\"\\s*+:\\s*+\"audit\\.k8s\\.io/");

  private static final int OPENING_CHARACTERS = 1024;

  private final String cluster;
  private final List<ActorRecord> records = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Set<ApiFamily> families;
  private final Set<ApiFamily> skipped = EnumSet.noneOf(ApiFamily.class);
  private long events;
  private long incomplete;
  private long otherLines;

  public AuditReader(String cluster) {
    this(cluster, ApiFamily.DEFAULT);
  }

  /** For the grants of some families. */
  public AuditReader(String cluster, Set<ApiFamily> families) {
    this.cluster = cluster;
    this.families = families;
  }

  /** Reads what an API server posts to a webhook. */
  public void readBatch(InputStream in) {
    if (read("The request", 0, new UnicodeReader(in), false) == 0) {
      throw new Problem("The request is empty. Send an EventList of " + API_VERSION + ".");
    }
  }

  /** Reads a file of events: "-" is standard input, and a name that ends in .gz is compressed. */
  public void readLog(Path file) {
    readLog(file, System.in);
  }

  /** The same, with "-" standing for the given stream. */
  public void readLog(Path file, InputStream stdin) {
    String name = file.toString();
    try (InputStream stored = name.equals("-") ? stdin : Files.newInputStream(file);
        InputStream in = name.endsWith(".gz") ? new GZIPInputStream(stored, 1 << 16) : stored) {
      long eventsBefore = events;
      long linesBefore = otherLines;
      Reader text = new BufferedReader(new UnicodeReader(in));
      if (isOneDocument(text)) {
        read(name, 0, text, true);
      } else {
        ContainerLog.read(text, line -> readLine(name, line, events > eventsBefore));
      }
      if (events == eventsBefore && otherLines > linesBefore) {
        throw new Problem(
            "%s has no Event or EventList of %s (lines read: %d). Check that the API server has an audit policy and --audit-log-format=json, and that a compressed file's name ends in .gz."
                .formatted(
                    name.equals("-") ? "Standard input" : name,
                    API_VERSION,
                    otherLines - linesBefore));
      } else if (events == eventsBefore) {
        warnings.add(name + " is empty.");
      }
    } catch (IOException e) {
      throw unreadable(name, e);
    }
  }

  public List<ActorRecord> records() {
    return List.copyOf(records);
  }

  /** How many events were read, about anything. */
  public long events() {
    return events;
  }

  /** How many lines were no events, as the log messages in a pod's log are. */
  public long otherLines() {
    return otherLines;
  }

  /** The other families whose grants were changed. */
  public Set<ApiFamily> skipped() {
    return skipped;
  }

  public List<String> warnings() {
    List<String> all = new ArrayList<>(warnings);
    if (incomplete > 0) {
      all.add(
          "Changes to grants that were passed over, for lack of a user, a namespace or a time: "
              + incomplete);
    }
    return all;
  }

  private static boolean isOneDocument(Reader text) throws IOException {
    char[] opening = new char[OPENING_CHARACTERS];
    text.mark(opening.length);
    int length = Math.max(0, text.read(opening));
    text.reset();
    return ONE_DOCUMENT.matcher(new String(opening, 0, length)).lookingAt();
  }

  /** A damaged event is an error, since it may have been a change to a grant. */
  private void readLine(String source, ContainerLog.Line line, boolean followsAnEvent) {
    String text = line.text();
    boolean mayBeCutOff = line.isLast() && followsAnEvent;
    if (text.startsWith("{")
        && (EVENT.matcher(text).find() || (mayBeCutOff && !text.endsWith("}")))) {
      read(source, line.number() - 1, new StringReader(text), mayBeCutOff);
    } else if (!text.isEmpty()) {
      otherLines++;
    }
  }

  /**
   * Returns how many top-level Events and EventLists were read.
   *
   * @param linesBefore how many lines of the source come before the text
   */
  @CanIgnoreReturnValue
  private long read(String source, long linesBefore, Reader text, boolean mayBeGrowing) {
    long documents = 0;
    long line = linesBefore + 1;
    boolean withinDocument = false;
    EndAwareReader input = new EndAwareReader(text);
    try (JsonParser parser = JSON.createParser(input)) {
      for (; nextDocument(parser); documents++) {
        withinDocument = true;
        line = linesBefore + parser.currentTokenLocation().getLineNr();
        if (!readDocument(parser)) {
          throw new Problem(
              "%s, line %d: this is no Event or EventList of %s. Give the events as the API server wrote them."
                  .formatted(source, line, API_VERSION));
        }
        withinDocument = false;
      }
    } catch (JacksonIOException e) {
      throw unreadable(source, e);
    } catch (JacksonException e) {
      if (mayBeGrowing && withinDocument && input.atEnd && (documents > 0 || linesBefore > 0)) {
        warnings.add(
            "%s ends within the event at line %d, which was left out.".formatted(source, line));
      } else {
        // Jackson's own message quotes the text, and an audit event can hold a secret.
        throw new Problem(
            "%s, line %d: this is not whole JSON. Mend or remove the line."
                .formatted(
                    source,
                    e.getLocation() == null ? line : linesBefore + e.getLocation().getLineNr()),
            e);
      }
    }
    return documents;
  }

  /** Steps over the brackets that {@code jq --slurp} puts around events. */
  private static boolean nextDocument(JsonParser parser) {
    JsonToken token = parser.nextToken();
    while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
      token = parser.nextToken();
    }
    return token != null;
  }

  private boolean readDocument(JsonParser parser) {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      return false;
    }
    ObjectNode document = JSON.createObjectNode();
    for (String field = parser.nextName(); field != null; field = parser.nextName()) {
      if (parser.nextToken() == JsonToken.START_ARRAY && field.equals("items")) {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          add(parser.readValueAsTree());
        }
      } else {
        document.set(field, parser.readValueAsTree());
      }
    }
    String kind = document.path("kind").stringValue("");
    if (kind.equals("Event")) {
      add(document);
    }
    return document.path("apiVersion").stringValue("").equals(API_VERSION)
        && (kind.equals("Event") || kind.equals("EventList"));
  }

  private void add(JsonNode json) {
    events++;
    KubernetesAuditEvent event = new KubernetesAuditEvent(json);
    if (event.isChangeToGrant()) {
      ApiFamily family = event.family().orElseThrow();
      if (!families.contains(family)) {
        skipped.add(family);
      } else if (event.isComplete()) {
        records.addAll(event.toRecords(cluster));
      } else {
        incomplete++;
      }
    }
  }

  private static Problem unreadable(String source, Exception cause) {
    return new Problem(
        "Cannot read %s (%s). Check that it is a file, and whole."
            .formatted(source, Throwables.getRootCause(cause).getClass().getSimpleName()),
        cause);
  }

  /** Notes the end of input, since a parser's errors do not tell cut-off text from wrong text. */
  private static final class EndAwareReader extends FilterReader {
    private boolean atEnd;

    EndAwareReader(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      atEnd = count < 0;
      return count;
    }
  }
}
