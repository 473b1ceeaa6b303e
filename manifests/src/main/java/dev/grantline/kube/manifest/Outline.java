package dev.grantline.kube.manifest;

import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;

/**
 * A YAML value with its position in the text, for edits that leave the rest of a file alone.
 *
 * @param line where it starts, counted from 1
 * @param text empty unless it is a scalar
 * @param aliased the anchored value, if this is an alias
 */
public record Outline(
    int start,
    int end,
    int line,
    String text,
    boolean flow,
    List<Entry> entries,
    List<Outline> items,
    @Nullable Outline aliased) {

  /** One key of a mapping, and its value. */
  public record Entry(Outline key, Outline value) {}

  /** An entry, and the mapping that it is written in. */
  public record Field(Outline mapping, int index) {
    public Outline key() {
      return mapping.entries.get(index).key;
    }

    public Outline value() {
      return mapping.entries.get(index).value;
    }
  }

  /** The documents of a text that {@link Manifests} has read, so that its limits are met. */
  public static List<Outline> of(String file, String text) {
    // JSON may be indented with tabs, which YAML forbids.
    boolean json = Manifests.OPENS_LIKE_JSON.matcher(text.replace('\uFEFF', ' ')).lookingAt();
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    var characters = new StringReader(json ? text.replace('\t', ' ') : text);
    Parser parser = new ParserImpl(new YamlInputBuffer(characters, line -> {}), options);
    List<Outline> documents = new ArrayList<>();
    try {
      while (!parser.checkEvent(Event.ID.StreamEnd)) {
        if (parser.getEvent().is(Event.ID.DocumentStart)) {
          documents.add(next(parser, new HashMap<>(), 1));
        }
      }
    } catch (MarkedYAMLException e) {
      throw YamlErrorMessages.reword(file, e);
    }
    return documents;
  }

  private static Outline next(Parser parser, Map<String, Outline> anchors, int depth) {
    var event = (NodeEvent) parser.getEvent();
    int start = event.getStartMark().getIndex();
    int end = event.getEndMark().getIndex();
    int line = event.getStartMark().getLine() + 1;
    if (event instanceof AliasEvent) {
      return new Outline(
          start, end, line, "", false, List.of(), List.of(), anchors.get(event.getAnchor()));
    }
    List<Entry> entries = new ArrayList<>();
    List<Outline> items = new ArrayList<>();
    boolean flow = false;
    if (event instanceof CollectionStartEvent collection && depth > DocumentCollector.MAX_DEPTH) {
      flow = collection.isFlow();
      end = endOfCollection(parser, flow, end);
    } else if (event instanceof CollectionStartEvent collection) {
      flow = collection.isFlow();
      while (!parser.checkEvent(Event.ID.MappingEnd) && !parser.checkEvent(Event.ID.SequenceEnd)) {
        Outline last = next(parser, anchors, depth + 1);
        if (event.is(Event.ID.MappingStart)) {
          Outline key = last;
          last = next(parser, anchors, depth + 1);
          entries.add(new Entry(key, last));
        } else {
          items.add(last);
        }
        end = last.end;
      }
      // A block's end event stands at the next token, beyond any comments.
      int closed = parser.getEvent().getEndMark().getIndex();
      end = flow ? closed : end;
    }
    String text =
        event instanceof ScalarEvent scalar ? scalar.getValue().replace("\uFEFF", "") : "";
    Outline value = new Outline(start, end, line, text, flow, entries, items, null);
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), value);
    }
    return value;
  }

  /** Passes over a collection that is too deep to outline, as {@link Manifests} has done. */
  private static int endOfCollection(Parser parser, boolean flow, int start) {
    int end = start;
    Deque<Boolean> openFlows = new ArrayDeque<>(List.of(flow));
    while (!openFlows.isEmpty()) {
      Event event = parser.getEvent();
      if (event instanceof CollectionStartEvent inner) {
        openFlows.push(inner.isFlow());
      } else if (!(event instanceof CollectionEndEvent) || openFlows.pop()) {
        end = event.getEndMark().getIndex();
      }
    }
    return end;
  }

  /** This value, or the one that it is an alias of. */
  public Outline resolved() {
    return aliased == null ? this : aliased;
  }

  /** Where a key is written, which for a merged key is in another mapping. */
  public Optional<Field> field(String name) {
    Outline mapping = resolved();
    Stream<Outline> merged = Stream.empty();
    for (int i = 0; i < mapping.entries.size(); i++) {
      Entry entry = mapping.entries.get(i);
      if (entry.key.text.equals(name)) {
        return Optional.of(new Field(mapping, i));
      }
      if (entry.key.text.equals("<<")) {
        merged = Stream.concat(Stream.of(entry.value), entry.value.items.stream());
      }
    }
    return merged.flatMap(source -> source.field(name).stream()).findFirst();
  }

  /** The text under a key; empty if there is none. */
  public String text(String name) {
    return field(name).map(field -> field.value().resolved().text).orElse("");
  }
}
