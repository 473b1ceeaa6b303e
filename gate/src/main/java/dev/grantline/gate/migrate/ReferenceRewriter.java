package dev.grantline.gate.migrate;

import static java.util.Comparator.comparing;

import com.google.common.base.CharMatcher;
import dev.grantline.kube.Normaliser;
import dev.grantline.kube.ReferenceField;
import dev.grantline.kube.manifest.Outline;
import dev.grantline.schemas.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Rewrites a file's references from the flat spelling to the nested, and changes nothing else. */
final class ReferenceRewriter {
  private record Edit(int start, int end, String text) {}

  private final String text;
  private final String newline;
  // A set, since objects that share an anchor share its edit.
  private final Set<Edit> edits = new HashSet<>();

  private ReferenceRewriter(String text) {
    this.text = text;
    this.newline = Stream.of("\r\n", "\n", "\r").filter(text::contains).findFirst().orElse("\n");
  }

  /** The caller must check the result: an anchor can carry an edit to where it does not belong. */
  static String of(String file, String text) {
    ReferenceRewriter respelling = new ReferenceRewriter(text);
    Outline.of(file, text).forEach(document -> respelling.visit(document, ""));
    StringBuilder edited = new StringBuilder();
    int done = 0;
    for (Edit edit :
        respelling.edits.stream()
            .sorted(comparing(Edit::start).thenComparing(Edit::end).thenComparing(Edit::text))
            .toList()) {
      edited.append(text, done, Math.max(done, edit.start)).append(edit.text);
      done = Math.max(done, edit.end);
    }
    return edited.append(text, done, text.length()).toString();
  }

  /** The items of a list such as a ReleaseList need not name their kind. */
  private void visit(Outline node, String listed) {
    node.resolved().items().forEach(item -> visit(item, listed));
    String kind = node.text("kind").isEmpty() ? listed : node.text("kind");
    if (kind.endsWith("List")) {
      node.field("items")
          .ifPresent(
              items -> visit(items.value(), kind.substring(0, kind.length() - "List".length())));
    }
    String apiVersion = node.text("apiVersion");
    String group =
        apiVersion.isEmpty() && !listed.isEmpty() ? Kind.GROUP : Normaliser.groupOf(apiVersion);
    Kind known = Kind.find(group, kind).orElse(null);
    Outline spec = node.field("spec").map(Outline.Field::value).orElse(null);
    if (known != null && spec != null) {
      for (ReferenceField field : ReferenceField.of(known)) {
        Optional.ofNullable(field.flatNamespace())
            .flatMap(spec::field)
            .ifPresent(flat -> move(flat, spec, field.field()));
      }
    }
  }

  private void move(Outline.Field flat, Outline spec, String name) {
    Outline.Field reference = spec.field(name).orElse(null);
    String entry =
        keyLike(flat, "namespace") + text.substring(flat.key().end(), flat.value().end());
    Optional<Outline.Field> present =
        Optional.ofNullable(reference).flatMap(field -> field.value().field("namespace"));
    if (isEmpty(flat.value()) || present.filter(field -> !isEmpty(field.value())).isPresent()) {
      remove(flat, false);
    } else if (reference == null) {
      // A patch for kustomize may give the namespace alone.
      String nested =
          flat.mapping().flow()
              ? ": {" + entry + "}"
              : ":" + newline + indentation(flat.key()) + "  " + entry;
      edits.add(new Edit(flat.key().start(), flat.value().end(), keyLike(flat, name) + nested));
    } else {
      insert(flat, reference, entry);
    }
  }

  private void insert(Outline.Field flat, Outline.Field reference, String entry) {
    Outline into = reference.value();
    Outline.Field blank = into.aliased() == null ? into.field("namespace").orElse(null) : null;
    boolean asLine =
        blank == null && !into.flow() && !into.entries().isEmpty() && !flat.mapping().flow();
    remove(flat, asLine);
    if (blank != null) {
      edits.add(new Edit(blank.key().start(), blank.value().end(), entry));
    } else if (asLine) {
      String indentation = indentation(into.entries().get(0).key());
      StringBuilder lines = new StringBuilder();
      text.substring(commentsAbove(flat.key()), lineStart(flat.key().start()))
          .lines()
          .forEach(
              comment -> lines.append(newline).append(indentation).append(comment.stripLeading()));
      lines
          .append(newline)
          .append(indentation)
          .append(entry)
          .append(text, flat.value().end(), lineEnd(flat.value().end()));
      int at = lineEnd(into.end());
      edits.add(new Edit(at, at, lines.toString()));
    } else if (into.entries().isEmpty()) {
      String kept =
          into.aliased() == null ? "" : "<<: " + text.substring(into.start(), into.end()) + ", ";
      edits.add(new Edit(reference.key().end(), into.end(), ": {" + kept + entry + "}"));
    } else {
      Outline.Entry last = into.entries().get(into.entries().size() - 1);
      String space =
          margin(last.key())
              .map(margin -> newline + margin)
              .orElse(entry.contains(": ") ? " " : "");
      edits.add(new Edit(last.value().end(), last.value().end(), "," + space + entry));
    }
  }

  /** Unless they move with it, the entry's comments stay where they are. */
  private void remove(Outline.Field flat, boolean withComments) {
    int start = flat.key().start();
    int end = flat.value().end();
    List<Outline.Entry> entries = flat.mapping().entries();
    boolean ownLine = margin(flat.key()).isPresent();
    if (flat.mapping().flow() && entries.size() > 1) {
      boolean last = flat.index() == entries.size() - 1;
      int from = last ? entries.get(flat.index() - 1).value().end() : start;
      int to = last ? end : entries.get(flat.index() + 1).key().start();
      if (!text.substring(from, to).contains("#")) {
        edits.add(new Edit(from, to, ""));
      } else {
        edits.add(new Edit(start, last || text.charAt(end) != ',' ? end : end + 1, ""));
      }
    } else if (!ownLine || flat.mapping().flow()) {
      edits.add(new Edit(start, end, ""));
    } else if (withComments || text.substring(end, lineEnd(end)).isBlank()) {
      int first = withComments ? commentsAbove(flat.key()) : lineStart(start);
      edits.add(new Edit(lineEnd(lineStart(first - 1)), lineEnd(end), ""));
    } else {
      edits.add(new Edit(start, text.indexOf('#', end), ""));
    }
  }

  /** Where the comment lines directly above a key, and in line with it, begin. */
  private int commentsAbove(Outline key) {
    int start = lineStart(key.start());
    while (start > 0 && text.startsWith(indentation(key) + "#", lineStart(start - 1))) {
      start = lineStart(start - 1);
    }
    return start;
  }

  private boolean isEmpty(Outline value) {
    Outline scalar = value.resolved();
    return scalar.text().isEmpty()
        || Set.of("~", "null").contains(text.substring(scalar.start(), scalar.end()));
  }

  /** Another key, in the same quotes. */
  private String keyLike(Outline.Field flat, String name) {
    return text.substring(flat.key().start(), flat.key().end()).replace(flat.key().text(), name);
  }

  /**
   * The blanks before a key that starts its line. Minified JSON is one line, so look no further.
   */
  private Optional<String> margin(Outline key) {
    int at = key.start();
    while (at > 0 && " \t".indexOf(text.charAt(at - 1)) >= 0) {
      at--;
    }
    boolean startsLine = at == 0 || "\r\n".indexOf(text.charAt(at - 1)) >= 0;
    return startsLine ? Optional.of(text.substring(at, key.start())) : Optional.empty();
  }

  private String indentation(Outline key) {
    return " ".repeat(key.start() - lineStart(key.start()));
  }

  private int lineStart(int at) {
    return text.lastIndexOf(newline.charAt(newline.length() - 1), at - 1) + 1;
  }

  private int lineEnd(int at) {
    int end = CharMatcher.anyOf("\r\n").indexIn(text, at);
    return end < 0 ? text.length() : end;
  }
}
