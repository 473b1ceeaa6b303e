package dev.grantline.audit.query;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.grantline.audit.model.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** A WHERE clause with its parameters. */
final class WhereClause {
  private final StringBuilder text = new StringBuilder(" WHERE TRUE");
  private final List<Object> values = new ArrayList<>();

  @CanIgnoreReturnValue
  WhereClause and(String condition, Object... parameters) {
    text.append(" AND ").append(condition);
    values.addAll(List.of(parameters));
    return this;
  }

  /** No values means no condition. */
  WhereClause anyOf(String column, List<String> allowed) {
    return allowed.isEmpty()
        ? this
        : and(
            column + " IN (" + String.join(", ", Collections.nCopies(allowed.size(), "?")) + ")",
            allowed.toArray());
  }

  WhereClause exists(String table, WhereClause inner) {
    return and("EXISTS (SELECT 1 FROM " + table + inner.text + ")", inner.values.toArray());
  }

  /** Keeps the rows whose values in some columns also stand in a row of another table. */
  @CanIgnoreReturnValue
  WhereClause in(String columns, String table, WhereClause inner) {
    return and(
        "(%1$s) IN (SELECT %1$s FROM %2$s%3$s)".formatted(columns, table, inner.text),
        inner.values.toArray());
  }

  WhereClause copy() {
    WhereClause copy = new WhereClause();
    copy.text.replace(0, copy.text.length(), text.toString());
    copy.values.addAll(values);
    return copy;
  }

  <T> List<T> list(Sql sql, String select, String rest, Function<Sql.Row, T> read) {
    return sql.list(read, select + text + " " + rest, values.toArray());
  }
}
