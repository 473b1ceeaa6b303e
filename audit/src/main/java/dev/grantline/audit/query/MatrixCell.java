package dev.grantline.audit.query;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The permissions from one group of namespaces to another, counted by their state on the map.
 * However many namespaces there are, the matrix of these cells fits a screen and leaves out none.
 */
public record MatrixCell(Group from, Group to, long used, long unused, long refused) {
  private static final int MOST_ROWS = 64;
  private static final int MOST_COLUMNS = 30;

  /** How many groups a side is cut into, if it has too many namespaces for a line each. */
  private static final int GROUPS = 24;

  /** Some namespaces that follow each other in the alphabet. */
  public record Group(String first, String last, int namespaces) {}

  /** The cells that are not empty, row by row. */
  public static Answer<MatrixCell> of(Answer<Edge> map) {
    Map<String, Group> rows = groups(map.items(), Edge::from, MOST_ROWS);
    Map<String, Group> columns = groups(map.items(), Edge::to, MOST_COLUMNS);
    Table<Group, Group, Multiset<String>> states =
        TreeBasedTable.create(comparing(Group::first), comparing(Group::first));
    for (Edge edge : map.items()) {
      states
          .row(requireNonNull(rows.get(edge.from().namespace())))
          .computeIfAbsent(
              requireNonNull(columns.get(edge.to().namespace())), column -> HashMultiset.create())
          .add(edge.state());
    }
    List<MatrixCell> cells = new ArrayList<>();
    states
        .rowMap()
        .forEach(
            (from, row) ->
                row.forEach(
                    (to, counts) ->
                        cells.add(
                            new MatrixCell(
                                from,
                                to,
                                counts.count("Used"),
                                counts.count("Unused"),
                                counts.count("Refused")))));
    return new Answer<>(cells, map.gaps(), map.notes());
  }

  private static Map<String, Group> groups(List<Edge> edges, Function<Edge, End> side, int most) {
    List<String> names = edges.stream().map(side).map(End::namespace).distinct().sorted().toList();
    int size = names.size() <= most ? 1 : IntMath.divide(names.size(), GROUPS, RoundingMode.UP);
    Map<String, Group> groups = new HashMap<>();
    for (List<String> members : Lists.partition(names, size)) {
      Group group = new Group(members.get(0), members.get(members.size() - 1), members.size());
      members.forEach(name -> groups.put(name, group));
    }
    return groups;
  }
}
