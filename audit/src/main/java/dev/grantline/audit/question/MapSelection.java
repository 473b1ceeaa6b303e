package dev.grantline.audit.question;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import dev.grantline.audit.query.Answer;
import dev.grantline.audit.query.Edge;
import dev.grantline.audit.query.Queries;
import dev.grantline.audit.query.Window;
import dev.grantline.schemas.Problem;
import java.util.List;

/** The part of the map that the terms {@code state}, {@code from} and {@code to} choose. */
final class MapSelection {
  private static final List<String> STATES = List.of("Used", "Unused", "Refused");

  private MapSelection() {}

  static Answer<Edge> edges(Queries queries, Terms terms, Window instant) {
    String state = terms.oneOf("state", STATES);
    Range<String> from = namespaces(terms, "from");
    Range<String> to = namespaces(terms, "to");
    Answer<Edge> whole = Edge.at(terms.filter(), instant, queries);
    return new Answer<>(
        whole.items().stream()
            .filter(edge -> state == null || state.equals(edge.state()))
            .filter(
                edge ->
                    from.contains(edge.from().namespace()) && to.contains(edge.to().namespace()))
            .toList(),
        whole.gaps(),
        whole.notes());
  }

  private static Range<String> namespaces(Terms terms, String name) {
    String text = terms.text(name);
    if (text == null) {
      return Range.all();
    }
    List<String> ends = Splitter.on("..").limit(2).splitToList(text);
    String last = ends.get(ends.size() - 1);
    if (ends.contains("") || ends.get(0).compareTo(last) > 0) {
      throw new Problem(
          "%s is a namespace, or FIRST..LAST in alphabetical order, not \"%s\"."
              .formatted(name, text));
    }
    return Range.closed(ends.get(0), last);
  }
}
