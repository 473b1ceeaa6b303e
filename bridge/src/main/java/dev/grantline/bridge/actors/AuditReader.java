package dev.grantline.bridge.actors;

import com.google.common.base.Throwables;
import dev.grantline.schemas.Problem;
import dev.grantline.schemas.avro.ActorRecord;
import dev.grantline.schemas.internal.ApiFamily;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPInputStream;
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

  private final String cluster;
  private final List<ActorRecord> records = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final Set<ApiFamily> families;
  private final Set<ApiFamily> skipped = EnumSet.noneOf(ApiFamily.class);
  private long events;
  private long incomplete;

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
    if (read("The request", in, false) == 0) {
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
      if (read(name, in, true) == 0) {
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

  /** Returns how many top-level Events and EventLists were read. */
  private long read(String source, InputStream in, boolean mayBeGrowing) {
    long documents = 0;
    long line = 1;
    boolean withinDocument = false;
    EndAwareStream input = new EndAwareStream(in);
    try (JsonParser parser = JSON.createParser(input)) {
      for (; nextDocument(parser); documents++) {
        withinDocument = true;
        line = parser.currentTokenLocation().getLineNr();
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
      if (mayBeGrowing && documents > 0 && withinDocument && input.atEnd) {
        warnings.add(
            "%s ends within the event at line %d, which was left out.".formatted(source, line));
      } else {
        // Jackson's own message quotes the text, and an audit event can hold a secret.
        throw new Problem(
            "%s, line %d: this is not whole JSON. An audit log needs --audit-log-format=json, and a compressed one a name that ends in .gz."
                .formatted(source, e.getLocation() == null ? line : e.getLocation().getLineNr()),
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
  private static final class EndAwareStream extends FilterInputStream {
    private boolean atEnd;

    EndAwareStream(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      atEnd = count < 0;
      return count;
    }
  }
}
