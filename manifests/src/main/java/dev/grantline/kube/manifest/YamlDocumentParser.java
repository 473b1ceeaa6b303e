package dev.grantline.kube.manifest;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Builds trees straight from YAML events. Aliases are limited by what they expand to, not by their
 * number, which tells a bomb from a much-used anchor.
 */
final class YamlDocumentParser {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  // Sizes estimate the characters that a value would take with its aliases written out.
  private static final int NODE_SIZE = 4;
  private static final long FREE_EXPANSION = 16 << 20;
  private static final long EXPANSION_PER_CHARACTER = 100;

  private static final int MAX_SHARED_KEYS = 10_000;

  private record Value(JsonNode node, long size, int height) {}

  /** What an anchor stands for until its value ends. */
  private static final Value UNFINISHED = new Value(NODES.missingNode(), 0, 0);

  /** Stands for what is too deep. Its height keeps any alias from bringing it higher up. */
  private static final Value LEFT_OUT =
      new Value(NODES.nullNode(), NODE_SIZE, DocumentCollector.MAX_DEPTH + 1);

  private final DocumentCollector documents;
  private final YamlInputBuffer cursor;
  private final Parser parser;
  private final Map<String, String> sharedKeys = new HashMap<>();
  private Map<String, Value> anchors = new HashMap<>();
  private long expansion;

  private YamlDocumentParser(DocumentCollector documents, YamlInputBuffer cursor) {
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.documents = documents;
    this.cursor = cursor;
    this.parser = new ParserImpl(cursor, options);
  }

  static void read(Reader text, DocumentCollector documents) throws IOException {
    String file = documents.file();
    var cursor =
        new YamlInputBuffer(
            text,
            line -> {
              throw documents.problem(
                  line,
                  "holds binary data or a control character; save it as plain UTF-8, or leave it out");
            });
    try {
      new YamlDocumentParser(documents, cursor).readAll();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (MarkedYAMLException e) {
      throw YamlErrorMessages.reword(file, e);
    } catch (YAMLException | IllegalArgumentException e) {
      // The scanner lets a malformed \U escape through as a NumberFormatException.
      throw new SyntaxProblem(
          file, cursor.getLine() + 1, "is not valid YAML: check the escapes and tags here");
    }
  }

  private void readAll() {
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      if (parser.getEvent().is(Event.ID.DocumentStart)) {
        anchors = new HashMap<>();
        documents.add((isAtPlainSequence() ? items(1, null) : value(1, false)).node());
      }
    }
  }

  /**
   * Reads the next value.
   *
   * @param inContent see {@link DocumentCollector#opensContent}
   */
  private Value value(int depth, boolean inContent) {
    if (inContent && depth > DocumentCollector.MAX_DEPTH && !parser.checkEvent(Event.ID.Scalar)) {
      return leaveOut();
    }
    var event = (NodeEvent) parser.getEvent();
    if (event instanceof AliasEvent alias) {
      return aliased(alias, depth);
    }
    String anchor = event.getAnchor();
    if (anchor != null) {
      anchors.put(anchor, UNFINISHED);
    }
    Value value;
    if (event instanceof ScalarEvent scalar) {
      value =
          new Value(YamlScalarTypes.of(scalar), NODE_SIZE + (long) scalar.getValue().length(), 0);
    } else {
      documents.checkDepth(depth, line(event));
      value =
          event.is(Event.ID.MappingStart)
              ? mapping(depth, line(event), inContent)
              : sequence(depth, inContent);
    }
    if (anchor != null) {
      anchors.put(anchor, value);
    }
    return value;
  }

  private Value leaveOut() {
    int open = 0;
    do {
      Event event = parser.getEvent();
      if (event instanceof NodeEvent node
          && !(node instanceof AliasEvent)
          && node.getAnchor() != null) {
        anchors.put(node.getAnchor(), LEFT_OUT);
      }
      open +=
          event instanceof CollectionStartEvent ? 1 : event instanceof CollectionEndEvent ? -1 : 0;
    } while (open > 0);
    return LEFT_OUT;
  }

  private Value aliased(AliasEvent alias, int depth) {
    int line = line(alias);
    Value value = anchors.get(alias.getAnchor());
    if (value == null) {
      throw documents.problem(
          line, "an alias has no anchor earlier in its document; add one, or quote the value");
    }
    if (value.node().isMissingNode()) {
      throw documents.problem(line, "an alias is inside its own anchor; remove the recursion");
    }
    expansion += value.size();
    if (expansion > FREE_EXPANSION + EXPANSION_PER_CHARACTER * cursor.length()
        || (expansion > Manifests.MAX_BYTES && !documents.isStreamed())) {
      throw new ManifestProblem.OverLimit(
          documents.file(),
          line,
          "aliases expand to far more than the file's size; use fewer or smaller anchors");
    }
    documents.checkDepth(depth + value.height() - 1, line);
    return value;
  }

  private Value sequence(int depth, boolean inContent) {
    ArrayNode array = NODES.arrayNode();
    long size = NODE_SIZE;
    int height = 0;
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      Value item = value(depth + 1, inContent);
      array.add(item.node());
      size += item.size();
      height = Math.max(height, item.height());
    }
    parser.getEvent();
    return new Value(array, size, height + 1);
  }

  /** An anchored sequence must stay whole, since an alias may follow. */
  private boolean isAtPlainSequence() {
    return parser.checkEvent(Event.ID.SequenceStart)
        && ((NodeEvent) parser.peekEvent()).getAnchor() == null;
  }

  /** A document's items, less those that were taken as they came. No alias can name them all. */
  private Value items(int depth, @Nullable ObjectNode list) {
    parser.getEvent();
    ArrayNode left = NODES.arrayNode();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      int line = line(parser.peekEvent());
      JsonNode item = value(depth + 1, false).node();
      if (!documents.offer(list, item, line)) {
        left.add(item);
      }
    }
    parser.getEvent();
    return new Value(left, NODE_SIZE, 1);
  }

  private Value mapping(int depth, int line, boolean inContent) {
    ObjectNode object = NODES.objectNode();
    JsonNode merged = null;
    int mergeLine = line;
    long size = NODE_SIZE;
    int height = 0;
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Event keyEvent = parser.peekEvent();
      Value key = value(depth + 1, false);
      String name = name(key.node(), line(keyEvent));
      Value value =
          depth == 1 && name.equals("items") && isAtPlainSequence()
              ? items(depth + 1, object)
              : value(depth + 1, inContent || DocumentCollector.opensContent(name, depth));
      if (!isMergeKey(keyEvent)) {
        documents.checkUnique(object, name, line(keyEvent));
        object.set(name, value.node());
      } else if (merged == null) {
        merged = value.node();
        mergeLine = line(keyEvent);
      } else {
        throw documents.problem(line(keyEvent), "duplicate key <<; write one, as <<: [*a, *b]");
      }
      size += key.size() + value.size();
      height = Math.max(height, value.height());
    }
    parser.getEvent();
    if (merged != null) {
      merge(object, merged, mergeLine);
    }
    documents.locate(object, line);
    return new Value(object, size, height + 1);
  }

  private String name(JsonNode key, int line) {
    if (key.isContainer()) {
      throw documents.problem(
          line, "a key is a mapping or a sequence; if this is a {{ template }}, render it first");
    }
    if (sharedKeys.size() > MAX_SHARED_KEYS) {
      sharedKeys.clear();
    }
    return sharedKeys.computeIfAbsent(key.isString() ? key.stringValue() : key.toString(), k -> k);
  }

  // A mapping's own keys win over merged ones, and an earlier source over a later one.
  private void merge(ObjectNode object, JsonNode merged, int line) {
    for (JsonNode source : merged.isArray() ? merged : List.of(merged)) {
      if (!source.isObject()) {
        throw documents.problem(line, "<< merges only mappings; point it at a mapping's anchor");
      }
      source.properties().forEach(entry -> object.putIfAbsent(entry.getKey(), entry.getValue()));
    }
  }

  private static boolean isMergeKey(Event key) {
    return key instanceof ScalarEvent scalar
        && scalar.getValue().equals("<<")
        && (scalar.getTag() == null
            ? scalar.isPlain()
            : scalar.getTag().equals(Tag.MERGE.getValue()));
  }

  private static int line(Event event) {
    return event.getStartMark().getLine() + 1;
  }
}
